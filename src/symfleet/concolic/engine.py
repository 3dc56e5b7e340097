"""The engine as a worker uses it: an input goes in, and inputs that take other branches come out."""

import time
from collections import Counter
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.ladder import Ladder, timed, usual_rungs
from symfleet.concolic.results import Exploration
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.tracer import Tracer
from symfleet.program import Outcome, Program

# A run that hangs must leave time to solve its trace so far.
TRACING_SHARE = 0.5


class Engine:
    def __init__(
        self,
        program: Program,
        settings: EngineSettings,
        scratch: Path,
        seed: int,
        shared_map: Path | None = None,
    ) -> None:
        self._timeout = settings.timeout
        self.tracer = Tracer(program, scratch)
        self.branches = BranchMap(shared_map)
        self._ladder = Ladder(usual_rungs(settings), self.branches, seed)

    def explore(self, data: bytes, effort: int = 0, seconds: float | None = None) -> Exploration:
        seconds = self._timeout if seconds is None else min(seconds, self._timeout)
        started, trace = time.monotonic(), self.tracer.trace
        counters: Counter[str] = Counter()
        with timed(counters, "stage.trace"):
            outcome = self.tracer.run(data, TRACING_SHARE * seconds)
        counters.update(trace.counters())
        candidates = self._ladder.climb(trace.record, data, effort, started, started + seconds, counters)
        silence = trace.silence(self.tracer.input_name)
        return Exploration(outcome, candidates, counters, silence, self._ladder.goals["key"].copy())

    def observe(self, data: bytes, seconds: float) -> tuple[Outcome, NDArray[np.uint8]]:
        """Runs an input concretely. The hit counts last until the next run."""
        return self.tracer.run(data, seconds, symbolic=False), self.tracer.trace.hits

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.tracer.close()
