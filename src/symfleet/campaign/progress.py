"""Putting the summary together from the fleet's status, AFL++'s statistics and the earlier epochs."""

import csv
import time
from collections import Counter
from pathlib import Path

from symfleet.campaign import afl_stats
from symfleet.campaign.allocation import Allocation
from symfleet.campaign.cores import physical_cores
from symfleet.campaign.folder import Folder
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import AflInstance, Summary
from symfleet.channel.hub import Tally
from symfleet.corpus.files import write_json
from symfleet.fleet.plan import FleetStatus

TIMELINE_COLUMNS = (
    *("seconds", "cpu_seconds", "edges", "executions", "generated", "reported", "accepted", "published"),
    *("scanned", "imported", "crashes", "hangs", "afl_executions", "waiting", "parked"),
)
_TROUBLES = {
    "worker.target_restarts": "a target's fork server died and was started again",
    "worker.tasks_given_up": "an input was given up, since it kept ending the target's fork server",
    "master.leases_expired": "a worker hung, and its work went to another",
    "master.results_out_of_bounds": "a result was refused for its size",
    "master.tasks_given_up": "an input was given up, since it kept hanging workers",
}


class Progress:
    def __init__(self, settings: CampaignSettings, folder: Folder, allocation: Allocation) -> None:
        self.warnings = list(folder.warnings)
        self._layout = folder.layout
        self._earlier = folder.earlier
        self._own_cpu_before = time.thread_time()
        self._tree_seconds: dict[int, float] = {}
        self.summary = Summary(
            arm=settings.arm,
            np=settings.np,
            epoch=folder.earlier.epoch + 1,
            budget=settings.seconds,
            masters=allocation.masters,
            workers=allocation.workers,
            cpus=allocation.cpus,
            physical_cores=physical_cores(allocation.cpus),
            binaries=folder.binaries,
            seconds_to_target=dict.fromkeys(settings.fleet.directed if allocation.workers else ()),
        )
        self._fleet_seconds = 0.0

    def measure_cpu(self, afl_pids: list[int], fleet_pids: list[int]) -> None:
        """A tree's time can only be read while it lives, so the highest reading of each is kept."""
        from symfleet.fleet.usage import tree_cpu_seconds

        trees = tree_cpu_seconds(afl_pids + fleet_pids)
        for pid in afl_pids:
            self._tree_seconds[pid] = max(self._tree_seconds.get(pid, 0.0), trees[pid])
        self._fleet_seconds = max(self._fleet_seconds, sum(trees[pid] for pid in fleet_pids))

    def update(
        self, seconds: float, fleet: FleetStatus, afl: list[AflInstance], fuzzers: list[Path], channel: Tally
    ) -> Summary:
        summary, earlier = self.summary, self._earlier
        counters = Counter(earlier.counters)
        counters.update(fleet.counters)
        counters.update(channel.counters)
        kept = Counter(fleet.kept)
        ranks_report = sum(fleet.counters.get(f"{role}.cpu_ns", 0) for role in ("master", "worker")) / 1e9
        cpu = time.thread_time() - self._own_cpu_before + sum(self._tree_seconds.values())
        plain = [instance for instance in afl if instance.plain_map]

        summary.seconds = round(seconds, 3)
        summary.cpu_seconds = round(earlier.cpu_seconds + cpu + max(self._fleet_seconds, ranks_report), 3)
        summary.counters = dict(sorted((+counters).items()))
        summary.executions = sum(
            count for name, count in counters.items() if name.startswith("worker.explored.")
        )
        summary.generated = counters["funnel.generated"]
        summary.reported = counters["funnel.reported"]
        summary.accepted = max(kept.total(), earlier.accepted)
        summary.published = max(kept["queue"], earlier.published)
        summary.waiting, summary.parked = fleet.waiting, len(fleet.parked)
        summary.deepest_generation = max(fleet.deepest, earlier.deepest_generation)
        summary.seconds_to_target = (
            summary.seconds_to_target | earlier.seconds_to_target | fleet.seconds_to_target
        )
        summary.afl = afl
        summary.afl_executions = max(earlier.afl_executions, sum(instance.executions for instance in afl))
        summary.crashes = max(earlier.crashes, kept["crashes"] + sum(instance.crashes for instance in afl))
        summary.hangs = max(earlier.hangs, kept["hangs"] + sum(instance.hangs for instance in afl))
        summary.edges = max(earlier.edges, fleet.edges, *(instance.edges for instance in plain))
        summary.total_edges = max((instance.total_edges for instance in plain), default=0)
        if summary.workers:
            summary.imported = afl_stats.imported(fuzzers, self._layout.concolic.name)
            synced = afl_stats.scanned(fuzzers, self._layout.concolic.name)
            summary.scanned = max(earlier.scanned, synced, channel.scanned, summary.imported)
        summary.warnings = self.warnings + _fleet_warnings(fleet, counters)
        return summary

    def save(self) -> None:
        write_json(self._layout.status, self.summary)
        with self._layout.timeline.open("a", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            if not file.tell():
                writer.writerow(TIMELINE_COLUMNS)
            writer.writerow(getattr(self.summary, column) for column in TIMELINE_COLUMNS)


def _fleet_warnings(fleet: FleetStatus, counters: Counter[str]) -> list[str]:
    warnings = [f"skipped the seed {name[7:]!r}: it ends in a {how}" for name, how in fleet.bad_seeds.items()]
    warnings += (f"{text} ({counters[name]}x)" for name, text in _TROUBLES.items() if counters[name])
    if counters["trace.overflows"]:
        warnings.append("a trace was full, so the rest of its run was concrete. Smaller seeds avoid that")
    if fleet.silent_workers:
        warnings.append(f"the ranks {fleet.silent_workers} did not acknowledge the stop in time")
    silences = [name for name, _ in counters.most_common() if name.startswith("silence.")]
    if silences and not counters["funnel.generated"]:
        warnings.append(f"the engine has made no input: {silences[0].removeprefix('silence.')}")
    return warnings
