"""How many results one real master handles over MPI, and what a waiting rank costs.

    mpirun --oversubscribe --bind-to none --mca mpi_yield_when_idle 0 -n 3 python benchmarks/fleet/master.py

The master is the campaign's own, with its store, journal and queue on disk. The workers are the real state
machines around a stand-in for the engine that takes no time: each result has 20 branch keys, and one in 20
has a find. When the work has run out, all ranks wait for the rest of the time.
"""

import contextlib
import itertools
import random
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from symfleet.concolic.results import BRANCH_MAP_KEYS
from symfleet.concolic.settings import EngineSettings
from symfleet.corpus.records import Traits
from symfleet.corpus.store import Store, digest_of
from symfleet.coverage.keyset import Delta
from symfleet.fleet.link import Link
from symfleet.fleet.master_loop import RootRank
from symfleet.fleet.plan import Plan
from symfleet.fleet.protocol import SURVEY, Find, Findings, Work
from symfleet.fleet.rank import MPI
from symfleet.fleet.roles import ROOT, assign_groups
from symfleet.fleet.settings import FleetSettings
from symfleet.fleet.worker_loop import serve_as_worker
from symfleet.program import Outcome, Program

SEEDS = 2000
SECONDS = 12.0
RESULTS_PER_WORKER = 20_000
WAIT_SECONDS = 4.0


class Instant:
    def __init__(self, store: Store, rank: int) -> None:
        self._store = store
        self._features = itertools.count(rank << 22)
        self._keys = random.Random(rank).sample(range(BRANCH_MAP_KEYS), 20 * RESULTS_PER_WORKER)
        self._results = 0

    def learn(self, coverage: Delta | None, branches: Delta | None) -> None:
        pass

    def forget_coverage(self) -> None:
        pass

    def counters(self, *, final: bool) -> dict[str, int]:
        return {}

    def run(self, work: Work, deadline: float) -> Findings:
        self._results += 1
        keys = self._keys[20 * self._results : 20 * self._results + 20]
        if work.task.effort == SURVEY or self._results % 20 or not keys:
            return Findings([], keys)
        feature = next(self._features)
        data = b"%200d" % feature
        self._store.stage(str(feature), data)
        return Findings(
            [Find(digest_of(data), str(feature), Traits(len(data)), Outcome.OK, 0, "", [feature])], keys
        )


def make_plan(folder: Path) -> Plan:
    (folder / "seeds").mkdir()
    for number in range(SEEDS):
        (folder / "seeds" / str(number)).write_text(f"seed {number}")
    Store(folder, 1).begin_epoch()
    return Plan(
        program=Program(Path()),
        afl_program=None,
        engine=EngineSettings(),
        fleet=FleetSettings(),
        seed=0,
        state=folder,
        epoch=1,
        seeds=folder / "seeds",
        peer=folder / "peer",
        fuzzers=[folder / "idle-fuzzer"],
        attached=False,
        logs=folder,
        masters=1,
        workers=MPI.COMM_WORLD.size - 1,
        rank_cpus=[],
        parking_beside=0,
        time_zero=time.monotonic(),
        seconds=SECONDS,
        mailbox=folder,
        host_scratch=folder,
    )


def sample(counters: Counter[str], samples: list[tuple[float, float, int]]) -> None:
    """In a thread of the master's, until the process ends."""
    while True:
        samples.append((time.monotonic(), time.process_time(), counters["master.results"]))
        time.sleep(0.1)


def main() -> None:
    world, counters = MPI.COMM_WORLD, Counter[str]()
    groups = assign_groups(world.size, 1)
    link = Link(world, groups, counters)
    samples: list[tuple[float, float, int]] = []
    with tempfile.TemporaryDirectory() as folder:
        plan: Plan = world.bcast(make_plan(Path(folder)) if world.rank == ROOT else None)
        sampler = threading.Thread(target=sample, args=(counters, samples), daemon=True)
        if world.rank == ROOT:
            root = RootRank(plan, link, groups, counters)
            sampler.start()
            root.serve()
        else:
            runner = Instant(Store(plan.state, 1), world.rank)
            sampler.start()
            serve_as_worker(lambda *_: contextlib.nullcontext(runner), link, counters)
    # What comes after the budget is the shutdown, and the removal of the folder.
    last = max(each for each in samples if each[0] < plan.time_zero + SECONDS)
    quiet = next(each for each in samples if each[0] > last[0] - WAIT_SECONDS)
    waiting = world.gather((last[1] - quiet[1]) / (last[0] - quiet[0]))
    if waiting:
        first, done = (
            next(each for each in samples if each[2]),
            next(each for each in samples if each[2] == last[2]),
        )
        assert done[0] < quiet[0], "the work did not run out in time"
        wall, cpu, results = (after - before for after, before in zip(done, first, strict=True))
        print(f"{results:,} results: {results / wall:,.0f} a second, {results / cpu:,.0f} a CPU second")
        print(f"waiting: the master uses {waiting[ROOT]:.2%} of a core, a worker {max(waiting[1:]):.2%}")


if __name__ == "__main__":
    main()
