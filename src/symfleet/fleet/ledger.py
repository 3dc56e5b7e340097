"""Admission: the one authority on what is new, and so on what is kept.

Every change is a record that goes to the journal and is then applied, so a resume is a replay.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol

import msgspec

from symfleet.corpus.names import Kind
from symfleet.corpus.records import SEED_SOURCE, Explored, Imported, Kept, Novelty, Record, Surveyed
from symfleet.coverage.features import edges_of
from symfleet.coverage.keyset import KeySet
from symfleet.fleet.limits import CALIBRATION_INPUTS, HANG_SECONDS
from symfleet.fleet.protocol import Find, Report
from symfleet.fleet.schedulers import Seed
from symfleet.program import Outcome

_KINDS: dict[Outcome, Kind] = {Outcome.OK: "queue", Outcome.CRASH: "crashes", Outcome.HANG: "hangs"}
_LEAST_RUN_LIMIT = 0.02


class Keeper(Protocol):
    """What the ledger asks of the disk."""

    def note(self, record: Imported | Surveyed | Explored) -> None: ...
    def keep(self, staged: str, record: Kept) -> None: ...
    def discard(self, staged: str) -> None: ...


class Ledger:
    def __init__(self, keeper: Keeper, coverage: KeySet, branches: KeySet, counters: Counter[str]) -> None:
        """`counters` get what this epoch does, without the replay."""
        self.seeds: dict[str, Seed] = {}
        self.edges: set[int] = set()
        self.kept: Counter[Kind] = Counter()
        self.unsurveyed: dict[str, Imported] = {}
        self.bad_seeds: dict[str, Outcome] = {}
        self.deepest = 0
        self.seconds_to_target: dict[str, float] = {}
        self.run_limit = HANG_SECONDS
        self._keeper = keeper
        self._coverage = coverage
        self._branches = branches
        self._counters = counters
        self._labels: dict[str, str] = {}
        """For every input in the store, how the names of its offspring refer to it."""
        self._run_seconds: list[float] = []

    def __contains__(self, digest: str) -> bool:
        return digest in self._labels

    def replay(self, records: Iterable[Record]) -> None:
        for record in records:
            self._apply(record)
            if isinstance(record, Explored):
                self._branches.add(record.branches)

    def take_import(self, record: Imported) -> None:
        self._counters["master.seeds" if record.source == SEED_SOURCE else "master.afl_inputs"] += 1
        self._note(record)

    def take_survey(self, report: Report, now: float) -> None:
        digest, findings, before = report.task.digest, report.findings, len(self.edges)
        if findings.complete:
            from_afl = self.unsurveyed[digest].source != SEED_SOURCE
            self._note(
                Surveyed(
                    digest, findings.outcome, findings.run_seconds, findings.features, findings.traits, now
                )
            )
            self._counters["edges.afl" if from_afl else "edges.seeds"] += len(self.edges) - before

    def take_exploration(self, report: Report, now: float) -> list[Find]:
        """Returns the finds that are kept."""
        task, findings = report.task, report.findings
        parent = self.seeds[task.digest]
        accepted = [find for find in findings.finds if self._admit(find, parent, now)]
        for digest in (task.digest, *(find.digest for find in accepted)):
            if seed := self.seeds.get(digest):
                seed.finds, seed.seconds = len(accepted), report.seconds
        if findings.complete and (findings.branches or findings.rest or task.order or not task.visit):
            order = msgspec.msgpack.encode(task.order) if task.order else b""
            rest = list(map(msgspec.msgpack.encode, findings.rest))
            self._note(Explored(task.digest, task.effort, findings.branches, order, rest))
        return accepted

    def _note(self, record: Imported | Surveyed | Explored) -> None:
        self._keeper.note(record)
        self._apply(record)

    def _admit(self, find: Find, parent: Seed, now: float) -> bool:
        if find.digest in self._labels or self._coverage.keys.issuperset(find.features):
            self._counters["funnel.duplicate_stale_map"] += 1
            self._keeper.discard(find.staged)
            return False
        kind, label = _KINDS[find.outcome], self._labels[parent.digest]
        new_edges = len(edges_of(find.features) - self.edges)
        signal = f",sig:{find.signal:02d}" if kind == "crashes" else ""
        name = f"id:{self.kept[kind]:06d}{signal},{label},time:{round(now * 1000)},op:{find.rung}"
        name += ",+cov" if new_edges else ""
        record = Kept(
            find.digest,
            kind,
            name,
            parent.generation + 1,
            find.features,
            find.traits,
            now,
            find.hints,
            find.offsets,
        )
        self._keeper.keep(find.staged, record)
        self._counters["edges.engine"] += new_edges
        self._counters["funnel.accepted_from_afl"] += label.startswith("from:")
        self._counters["hints.files"] += find.hints is not None
        self._apply(record)
        return True

    def _apply(self, record: Record) -> None:
        match record:
            case Explored():
                self._apply_exploration(record)
            case Imported(digest):
                self._labels[digest] = _label(record)
                self.unsurveyed[digest] = record
            case Surveyed():
                self._apply_survey(record)
            case Kept(digest, kind):
                self._labels[digest] = f"src:{self.kept[kind]:06d}"
                self.kept[kind] += 1
                self.deepest = max(self.deepest, record.depth)
                seed = self._cover(record, record.depth, concolic=True)
                if kind == "queue" and digest:
                    self.seeds[digest] = seed

    def _apply_exploration(self, record: Explored) -> None:
        seed = self.seeds[record.digest]
        if record.order:
            seed.unfinished.discard((record.effort, record.order))
        else:
            seed.effort = max(seed.effort, record.effort + 1)
        seed.unfinished.update((record.effort, order) for order in record.rest)

    def _apply_survey(self, record: Surveyed) -> None:
        imported = self.unsurveyed.pop(record.digest, None)
        if imported is None:
            return
        is_seed = imported.source == SEED_SOURCE
        if record.outcome is Outcome.OK:
            self._calibrate(record.run_seconds)
            seed = self.seeds[record.digest] = self._cover(record, 0, concolic=imported.concolic)
            seed.novelty = Novelty.EDGES if is_seed else seed.novelty
        elif is_seed:
            self.bad_seeds[imported.name] = record.outcome

    def _cover(self, record: Surveyed | Kept, generation: int, *, concolic: bool) -> Seed:
        for target in record.traits.reached:
            self.seconds_to_target.setdefault(target, round(record.seconds, 3))
        new, before = self._coverage.add(record.features), len(self.edges)
        self.edges |= edges_of(new)
        edges = len(self.edges) - before
        novelty = Novelty.EDGES if edges else Novelty.COUNTS if new else Novelty.NOTHING
        seed = Seed(record.digest, len(self.seeds), novelty, generation, concolic, record.traits)
        seed.new_edges, seed.new_counts = edges, len(new) - edges
        return seed

    def _calibrate(self, run_seconds: float) -> None:
        """As AFL++ does: five times the mean of the first inputs, and above the slowest of them."""
        times = self._run_seconds
        if len(times) < CALIBRATION_INPUTS:
            times.append(run_seconds)
            limit = max(_LEAST_RUN_LIMIT, 5 * sum(times) / len(times), 1.5 * max(times))
            self.run_limit = min(limit, HANG_SECONDS)


def _label(record: Imported) -> str:
    if record.source == SEED_SOURCE:
        return f"seed:{record.name[:6]}"
    return f"from:{record.source}" + (f",src:{record.name[3:9]}" if record.name.startswith("id:") else "")
