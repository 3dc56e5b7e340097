"""Distinct inputs a CPU second that really flip their branch, with a fresh branch map for each seed.

    python benchmarks/flips.py png xml libarchive

CPU time is that of the engine and of the traced program. A candidate counts if, when it is traced again, it
meets the same conditional jump or switch (same site, same depth of calls, same turn) and goes the wanted way.
Flips of selects, addresses and decisions inside libc take time but are not counted, and nor is what sources
propose.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

from symfleet.build.target import load_target
from symfleet.concolic.engine import Engine
from symfleet.concolic.jit import Record
from symfleet.concolic.ladder import usual_rungs
from symfleet.concolic.layout import EventKind
from symfleet.concolic.results import Candidate
from symfleet.concolic.rungs.rung import Job
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.tracer import Tracer
from symfleet.concolic.warm import warm_engine
from symfleet.concolic.workspace import Status

MIN_SECONDS = 2.0
RUNGS = {rung.name for rung in usual_rungs(EngineSettings())}


def cpu_seconds() -> float:
    servers = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    return time.process_time() + sum(sum(times[:4]) for times in servers)


Events = tuple[np.ndarray, np.ndarray, np.ndarray]


def events_of(trace: Record) -> Events:
    """The place, the kind and the outcome of each event."""
    events = trace["events"][: trace["counts"]["events"]]
    places = events["site"].astype(np.uint64) << 32 | events["context"]
    return places, events["kind"].copy(), trace["nodes"]["value"][events["node"]]


class Witness:
    """A rung that solves nothing. It sees the trace before a source runs the program again."""

    name, exact, takes = "witness", True, Status.SKIPPED
    events: Events

    def solve(self, job: Job) -> None:
        self.events = events_of(job.trace)


def count_flips(tracer: Tracer, parent: Events, candidates: list[Candidate]) -> Counter[str]:
    places, kinds, _ = parent
    counts: Counter[str] = Counter()
    for candidate in {candidate.data: candidate for candidate in candidates}.values():
        if candidate.rung not in RUNGS or kinds[candidate.position] > EventKind.SWITCH:
            continue
        place = places[candidate.position]
        turn = np.count_nonzero(places[: candidate.position] == place)
        tracer.run(candidate.data, 1.0)
        new_places, _, outcomes = events_of(tracer.trace.record)
        flipped = outcomes[new_places == place][turn : turn + 1].tolist() == [candidate.want]
        counts.update(flips=flipped, exact=candidate.exact, exact_flips=candidate.exact and flipped)
    return counts


def measure(name: str, scratch: Path) -> None:
    target = load_target(Path("targets", name))
    program = target.program(Path("results/bin", f"{name}.symcc"), scratch)
    seeds = [seed.read_bytes() for seed in target.seed_files()]
    # Every pass has a new engine, so no pass profits from another's caches. There are several only because
    # the kernel counts a child's time in steps of 10 ms.
    seconds, passes, witness = 0.0, 0, Witness()
    while seconds < MIN_SECONDS:
        with Engine(program, EngineSettings(), scratch, seed=0, rungs=[witness]) as engine:
            found = []
            started = cpu_seconds()
            for seed in seeds:
                exploration = engine.explore(seed)
                found.append((witness.events, list(exploration.candidates)))
                engine.branches.flags[engine.branches.take_news()] = 0
            seconds, passes = seconds + cpu_seconds() - started, passes + 1
            if seconds >= MIN_SECONDS:
                counts = sum((count_flips(engine.tracer, *pair) for pair in found), Counter[str]())
    print(
        f"| {name} | {len(seeds)} | {sum(len(made) for _, made in found):,} | {counts['flips']:,} "
        f"| {seconds / passes:.3f} "
        f"| {counts['flips'] * passes / seconds:,.0f} | {counts['exact_flips'] / counts['exact']:.0%} |"
    )


def main() -> None:
    warm_engine()
    print(
        "| Target | Seeds | Candidates | Flips | CPU seconds | Flips a CPU second | Exact models that flip |"
    )
    print("| --- |" + " ---: |" * 6)
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, Path(scratch))


if __name__ == "__main__":
    main()
