"""The engine as a worker uses it: an input goes in, and inputs that take other branches come out."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.ladder import Ladder, timed, usual_rungs, usual_sources
from symfleet.concolic.operators import Op
from symfleet.concolic.orders import Order
from symfleet.concolic.portfolio import Portfolio
from symfleet.concolic.results import Exploration
from symfleet.concolic.rungs.rung import Job, Rung
from symfleet.concolic.settings import EngineSettings, Strategy
from symfleet.concolic.tracer import Tracer
from symfleet.concolic.workspace import new_workspace
from symfleet.program import Outcome, Program

# A run that hangs must leave time to solve its trace so far.
TRACING_SHARE = 0.5
# A variation of an input may take this many times as long as the input itself.
RERUN_PATIENCE, MIN_RERUN_SECONDS = 5, 0.1


class Engine:
    def __init__(
        self,
        program: Program,
        settings: EngineSettings,
        scratch: Path,
        seed: int,
        shared_map: Path | None = None,
        tokens: Sequence[bytes] = (),
        rungs: Sequence[Rung] = (),
    ) -> None:
        """`tokens` are the dictionary's. Engines that name the same `shared_map` share their branch map.

        `rungs` go before the SMT rung. After `explore`, `path` holds the last run that was solved.
        """
        self._settings, self._seed, self._tokens, self._rungs = settings, seed, tokens, rungs
        self._ladders: dict[tuple[tuple[str, Any], ...], Ladder] = {}
        self.path = new_workspace(seed)
        self._portfolio = Portfolio(seed)
        self._strategy: Strategy = "exact"
        self.branches = BranchMap(shared_map)
        self.tracer = Tracer(program, scratch)

    def explore(
        self,
        data: bytes,
        effort: int = 0,
        seconds: float | None = None,
        order: Order = Order(),  # noqa: B008  (an Order is frozen)
    ) -> Exploration:
        ladder, trace = self._ladder(order), self.tracer.trace
        settings, started, counters = ladder.settings, time.monotonic(), Counter[str]()
        seconds = settings.timeout if seconds is None else min(seconds, settings.timeout)
        with timed(counters, "stage.trace"):
            outcome = self.tracer.run(
                data, TRACING_SHARE * seconds, range(*order.focus) if order.focus else settings.focus
            )
        run_limit = max(RERUN_PATIENCE * (time.monotonic() - started), MIN_RERUN_SECONDS)
        counters.update(trace.counters())
        silence = trace.silence(self.tracer.input_name)
        wanted = order.strategy or settings.solver_component
        self._strategy = self._portfolio.choose() if wanted in ("learned", "auto") else wanted
        counters[f"strategy.{self._strategy}"] += 1
        job = Job(
            self.path,
            trace.record,
            data,
            self.branches,
            effort,
            self._strategy,
            started,
            started + seconds,
            run_limit,
            counters,
        )
        proposals, asked, continuation = ladder.climb(job, order)
        candidates = (proposal.applied_to(data) for proposal in proposals)
        return Exploration(outcome, candidates, counters, silence, asked, continuation)

    def reward(self, finds: int, seconds: float) -> None:
        """What the last exploration was worth, and what it cost with its triage. `learned` goes by this."""
        self._portfolio.reward(self._strategy, finds, seconds)

    def observe(self, data: bytes, seconds: float) -> tuple[Outcome, NDArray[np.uint8]]:
        """Runs an input concretely. The hit counts last until the next run."""
        return self.tracer.run(data, seconds, focus=None), self.tracer.trace.hits

    def density(self, data: bytes, seconds: float) -> NDArray[np.int64]:
        """For each byte of an input, the number of operations that use it."""
        self.tracer.run(data, seconds)
        trace = self.tracer.trace
        nodes = trace.record["nodes"][: trace.counts["nodes"]]
        operands = nodes[
            np.append(nodes["a"][nodes["op"] >= Op.ZEXT], nodes["b"][nodes["op"] >= Op.CONCAT]) % len(nodes)
        ]
        offsets = operands["b"][operands["op"] == Op.INPUT]
        return np.bincount(offsets[offsets < len(data)], minlength=len(data))

    def _ladder(self, order: Order) -> Ladder:
        if order.overrides not in self._ladders:
            settings = msgspec.convert(
                msgspec.to_builtins(self._settings) | dict(order.overrides), EngineSettings
            )
            sources = usual_sources(settings, self._tokens, self._seed, self.tracer)
            self._ladders[order.overrides] = Ladder(
                settings, usual_rungs(settings, extra=self._rungs), sources
            )
        return self._ladders[order.overrides]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.tracer.close()
