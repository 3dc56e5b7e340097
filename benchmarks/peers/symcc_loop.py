"""Feeds a SymCC build its own finds, for a budget of CPU time."""

import heapq
import resource
import sys
import time
from pathlib import Path

import numpy as np
from bench import RUN_SECONDS, Bench, Result

from symfleet.concolic.external import ExternalEngine
from symfleet.concolic.settings import MAX_EFFORT, EngineSettings
from symfleet.coverage.bitmap import Bitmap
from symfleet.coverage.executor import AflExecutor
from symfleet.program import Outcome


def reaped_cpu_seconds() -> float:
    """A fork server is not reaped while it lives, so this leaves out triage."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_symcc(bench: Bench, binary: Path, budget: float, turn: float) -> Result:
    """Seeds go first, then inputs with new edges, then those with new hit counts; of each, the newest.

    A run is cut after `turn` CPU seconds and queued again. Its branch map makes it go on from there, past a
    query that Z3 would spend ten seconds on. When the queue is dry, every input comes back at more effort.
    """
    kept: list[bytes] = []
    # Effort, earlier turns, novelty, and arrival.
    queue = [(0, 0, 0, len(seed), seed) for seed in bench.seeds]
    heapq.heapify(queue)
    program = bench.target.program(binary, bench.scratch)
    with (
        AflExecutor(bench.afl, bench.scratch) as executor,
        ExternalEngine(program, EngineSettings(timeout=1000 * budget), bench.scratch) as engine,
    ):
        bitmap, reached = Bitmap(len(executor.counts)), np.zeros_like(executor.counts)

        def novelty(data: bytes) -> tuple[Outcome, int | None]:
            outcome = executor.run(data, RUN_SECONDS)
            if outcome is Outcome.HANG or not (features := bitmap.news(executor.counts, outcome)):
                return outcome, None
            bitmap.merge(features)
            new_edges = executor.counts[reached == 0].any()
            np.bitwise_or(reached, executor.counts, out=reached)
            return outcome, 1 if new_edges else 2

        for seed in bench.seeds:
            novelty(seed)
        start, spent, slowness = reaped_cpu_seconds(), 0.0, 1.0
        while queue and spent < budget:
            effort, turns, rank, arrival, data = heapq.heappop(queue)
            before, began = spent, time.monotonic()
            exploration = engine.explore(data, effort, slowness * min(turn, budget - spent))
            spent = reaped_cpu_seconds() - start
            # The engine's limit is in wall time, which a busy machine stretches.
            slowness = (slowness + max(1.0, (time.monotonic() - began) / max(spent - before, 0.01))) / 2
            if exploration.silence and exploration.outcome is not Outcome.HANG:
                print(f"{binary}: {exploration.silence}", file=sys.stderr)
            if exploration.outcome is Outcome.HANG and not effort:
                heapq.heappush(queue, (effort, turns + 1, rank, arrival, data))
            elif effort < MAX_EFFORT:
                heapq.heappush(queue, (effort + 1, 0, rank, arrival, data))
            for candidate in exploration.candidates:
                outcome, new = novelty(candidate.data)
                if new:
                    kept.append(candidate.data)
                if new and outcome is Outcome.OK:
                    heapq.heappush(queue, (0, 0, new, -len(kept), candidate.data))
    return Result(kept, spent)
