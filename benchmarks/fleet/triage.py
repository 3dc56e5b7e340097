"""What judging a candidate costs beyond the target's own time.

    python benchmarks/fleet/triage.py [TARGET...]

The candidates are the engine's, from the target's seeds. The cost is the CPU time of the worker and of the
fork server, with the kernel's share, on one core as in a campaign. Finds are written to disk.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from real import TARGETS, settings_for

from symfleet.concolic.engine import Engine
from symfleet.concolic.results import Candidate
from symfleet.concolic.settings import MAX_EFFORT
from symfleet.concolic.warm import warm_engine
from symfleet.corpus.store import Store
from symfleet.coverage.executor import AflExecutor
from symfleet.fleet.appraiser import Appraiser
from symfleet.fleet.triage import Triage
from symfleet.fleet.usage import tree_cpu_seconds

RUNS = 30_000


def measure(name: str, folder: Path) -> None:
    settings = settings_for(name, folder, arm="concolic")
    assert settings.program and settings.afl_program and settings.seeds
    candidates: dict[bytes, Candidate] = {}
    with Engine(settings.program, settings.engine, folder, 0) as engine:
        for seed in sorted(settings.seeds.iterdir()):
            for effort in range(MAX_EFFORT + 1):
                candidates |= {
                    each.data: each for each in engine.explore(seed.read_bytes(), effort).candidates
                }
    store, counters = Store(folder, 1), Counter[str]()
    store.begin_epoch()
    with AflExecutor(settings.afl_program, folder) as executor:
        [server] = psutil.Process().children()
        triage = Triage(
            executor, Appraiser(None, lambda _: executor.counts, hints=False, offsets=False), store, counters
        )
        worker_before = time.process_time()
        while counters["funnel.generated"] < RUNS:
            triage.forget()
            triage.sift(b"", candidates.values(), [], "find", 0.02, lambda: False)
        worker = time.process_time() - worker_before
        serving = sum(server.cpu_times()[:2])
        target = tree_cpu_seconds([server.pid])[server.pid] - serving
    each = 1000 / counters["funnel.generated"]
    kept = counters["funnel.reported"] / counters["funnel.generated"]
    costs = "".join(f"{seconds * each:>9.3f}" for seconds in (target, worker, serving, worker + serving))
    print(f"{name:<12}{costs}{kept:>9.1%}")


if __name__ == "__main__":
    warm_engine()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    print("ms each        target   worker   server   beyond     kept")
    for target_name in sys.argv[1:] or TARGETS:
        with tempfile.TemporaryDirectory() as scratch:
            measure(target_name, Path(scratch))
