"""What a worker does with a task: run the engine on its input, and triage the candidates."""

import contextlib
import os
import pickle
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec
import numpy as np

from symfleet.concolic.external import ExternalEngine
from symfleet.concolic.orders import Order
from symfleet.concolic.results import HIT_MAP_SIZE
from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.store import Store
from symfleet.coverage.executor import AflExecutor
from symfleet.coverage.keyset import Delta
from symfleet.fleet.appraiser import Appraiser
from symfleet.fleet.focus import partition, within
from symfleet.fleet.limits import HANG_SECONDS, MAX_PARTS
from symfleet.fleet.phases import Phases
from symfleet.fleet.plan import Plan
from symfleet.fleet.protocol import SURVEY, Find, Findings, Task, Work
from symfleet.fleet.query_log import LoggedItem, log_item
from symfleet.fleet.seeding import derive_seed
from symfleet.fleet.triage import Observer, Triage
from symfleet.fleet.usage import tree_cpu_seconds
from symfleet.forkserver import ForkServerError
from symfleet.program import Outcome

if TYPE_CHECKING:
    from symfleet.concolic.engine import Engine
    from symfleet.value_domains.client import DomainClient

_ATTEMPTS = 3


class _EngineObserver:
    """Hit counts from the engine's own build, for a campaign that has no AFL++ binary."""

    signal = 0

    def __init__(self, engine: "Engine | ExternalEngine") -> None:
        self.counts = np.zeros(HIT_MAP_SIZE, np.uint8)
        self._engine = engine

    def run(self, data: bytes, seconds: float) -> Outcome:
        outcome, self.counts = self._engine.observe(data, seconds)
        return outcome


class Explorer:
    def __init__(
        self, plan: Plan, rank: int, counters: Counter[str], phases: Phases, told_to_stop: Callable[[], bool]
    ) -> None:
        self._plan = plan
        self._rank = rank
        self._counters = counters
        self._phases = phases
        self._told_to_stop = told_to_stop
        self._store = Store(plan.state, plan.epoch)
        self._scratch = plan.host_scratch / str(rank)
        self._targets = contextlib.ExitStack()
        self._engines_opened = 0
        self._domains = _domain_client(plan, counters)
        self._has_explored = False
        appraiser = Appraiser(
            pickle.loads(plan.compass) if plan.compass else None,
            lambda data: self._engine.observe(data, HANG_SECONDS)[1],
            hints=plan.engine.emit_hints,
            offsets=plan.fleet.focus == "adaptive" or bool(plan.channel and plan.channel.use),
        )
        self._triage = Triage(self._start_targets(), appraiser, self._store, counters)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._targets.close()

    def learn(self, coverage: Delta | None, branches: Delta | None) -> None:
        if coverage:
            self._triage.bitmap.merge(coverage.keys)
        if branches:
            self._engine.branches.merge(np.array(branches.keys, np.uint32))

    def forget_coverage(self) -> None:
        self._triage.forget()

    def counters(self, *, final: bool) -> dict[str, int]:
        seconds = tree_cpu_seconds([os.getpid()])[os.getpid()] if final else time.process_time()
        return {**self._counters, "worker.cpu_ns": round(seconds * 1e9)}

    def run(self, work: Work, deadline: float) -> Findings:
        if time.monotonic() >= deadline:
            return Findings(complete=False)
        data = self._store.read(work.task.digest)
        self._phases.charge("worker.read_ns")
        finds: list[Find] = []
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                return self._attempt(work, data, deadline, finds, afresh=work.retry or attempt > 1)
            except ForkServerError:
                self._counters["worker.target_restarts"] += 1
                self._targets.close()
                self._triage.observer = self._start_targets()
        self._counters["worker.tasks_given_up"] += 1
        return Findings(finds, outcome=Outcome.CRASH)

    def _attempt(self, work: Work, data: bytes, deadline: float, finds: list[Find], afresh: bool) -> Findings:
        if work.task.effort == SURVEY:
            findings = self._triage.survey(data)
            self._phases.charge("worker.survey_ns")
            return findings
        if parts := self._partition(work.task, data):
            return Findings(rest=parts)
        if afresh:
            # The shared branch map holds what the lost attempt solved, whose candidates are gone.
            with self._open_engine("retry", None) as engine:
                return self._explore(engine, work, data, deadline, finds)
        return self._explore(self._engine, work, data, deadline, finds)

    def _explore(
        self, engine: "Engine | ExternalEngine", work: Work, data: bytes, deadline: float, finds: list[Find]
    ) -> Findings:
        start, timeout = time.monotonic(), self._plan.engine.timeout
        # Half of what is left of the campaign, so that there is time to triage what comes of it.
        seconds = min(timeout, max(0.01, (deadline - start) / 2))
        if self._domains:
            self._domains.refresh()
        order = self._order(work, len(data))
        if isinstance(engine, ExternalEngine):
            exploration = engine.explore(data, work.task.effort, seconds)
        else:
            exploration = engine.explore(data, work.task.effort, seconds, order)
        solved = time.monotonic()
        profile = b""
        if self._domains and not isinstance(engine, ExternalEngine):
            profile = self._domains.record(engine, solved - start)
        self._counters.update(exploration.counters)
        self._counters[f"worker.explored.effort{work.task.effort}"] += 1
        if exploration.silence:
            self._counters[f"silence.{exploration.silence}"] += 1
        self._phases.charge("worker.explore_ns")

        edge_finds = self._counters["funnel.reported_with_edges"]
        stop_at = min(deadline, solved + timeout)
        complete = self._triage.sift(
            data,
            exploration.candidates,
            finds,
            f"{self._rank}-{work.generation}-{work.token}",
            work.run_limit,
            lambda: time.monotonic() >= stop_at or self._told_to_stop(),
        ) and (seconds == timeout or solved - start < seconds)
        # The first exploration also loads the kernels.
        if self._has_explored and not isinstance(engine, ExternalEngine):
            engine.reward(self._counters["funnel.reported_with_edges"] - edge_finds, time.monotonic() - start)
        self._has_explored = True
        branches = engine.branches.take_news().tolist()
        self._phases.charge("worker.triage_ns")
        if self._plan.fleet.log_queries:
            features = [len(find.features) for find in finds]
            asked = list(map(int, exploration.asked))
            took = time.monotonic() - start
            log_item(
                self._plan.logs,
                LoggedItem(self._rank, work.task.effort, took, features, len(branches), asked),
            )
        rest = (
            [msgspec.structs.replace(order, continuation=exploration.continuation)]
            if exploration.continuation
            else []
        )
        return Findings(finds, branches if complete else [], complete, rest, value_profile=profile)

    def _order(self, work: Work, size: int) -> Order:
        """The top effort ignores the adaptive focus, so that no byte is left out for good."""
        counters, allowed = self._counters, self._plan.engine.focus
        if order := work.task.order:
            counters["orders.continued" if order.continuation else "orders.followed"] += 1
            counters.update(f"orders.with_{field}" for field in msgspec.to_builtins(order))
        elif work.focus and work.task.effort < MAX_EFFORT:
            counters["focus.narrowed"] += 1
            order = Order(focus=work.focus)
        else:
            order = Order()
        if order.focus:
            order = msgspec.structs.replace(order, focus=within(order.focus, allowed))
        start, stop = within(order.focus or (allowed.start, allowed.stop), range(size))
        counters["focus.concrete_bytes"] += size - (stop - start)
        return order

    def _partition(self, task: Task, data: bytes) -> list[Order]:
        """Share out the bytes of a new input. Higher efforts see it whole, with what spans two parts."""
        kind, engine = self._plan.fleet.focus, self._engine
        if (
            kind not in ("density", "equal")
            or task.effort
            or task.order
            or isinstance(engine, ExternalEngine)
        ):
            return []
        weights = engine.density(data, HANG_SECONDS).tolist() if kind == "density" else [0] * len(data)
        spans = partition(weights, min(self._plan.workers, MAX_PARTS), self._plan.engine.focus)
        self._phases.charge("worker.explore_ns")
        if len(spans) < 2:
            return []
        self._counters["focus.partitioned"] += 1
        return [Order(focus=span) for span in spans]

    def _start_targets(self) -> Observer:
        plan = self._plan
        with contextlib.ExitStack() as targets:
            self._engine = self._open_engine("engine", plan.host_scratch / "branch-map")
            targets.push(self._engine)
            observer: Observer = _EngineObserver(self._engine)
            if plan.afl_program:
                observer = targets.enter_context(AflExecutor(plan.afl_program, self._scratch))
            self._targets = targets.pop_all()
        return observer

    def _open_engine(self, name: str, shared_map: Path | None) -> "Engine | ExternalEngine":
        plan, scratch = self._plan, self._scratch / name
        scratch.mkdir(parents=True, exist_ok=True)
        if plan.engine.engine == "external":
            return ExternalEngine(plan.program, plan.engine, scratch)
        # Only here, since it imports Numba.
        from symfleet.concolic.engine import Engine

        self._engines_opened += 1
        seed = derive_seed(plan.seed, "worker", self._rank, plan.epoch, self._engines_opened)
        rungs = [self._domains.rung] if self._domains else []
        return Engine(plan.program, plan.engine, scratch, seed, shared_map, plan.tokens, rungs)


def _domain_client(plan: Plan, counters: Counter[str]) -> "DomainClient | None":
    if plan.value_profile is None:
        return None
    # Only here, since the client imports Numba.
    from symfleet.value_domains.client import DomainClient
    from symfleet.value_domains.folder import DomainFolder

    return DomainClient(DomainFolder(plan.value_profile, plan.program.binary), plan.engine, counters)
