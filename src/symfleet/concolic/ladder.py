"""From a trace to proposals: load the path, choose goals, send them down the rungs, and ask the sources."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from symfleet.concolic.branch_map import mark_covered
from symfleet.concolic.checksums import Checksums
from symfleet.concolic.goals import choose_goals
from symfleet.concolic.layout import HIT_MAP_SIZE
from symfleet.concolic.loader import load_path
from symfleet.concolic.models import read_models
from symfleet.concolic.orders import Action, Order
from symfleet.concolic.prefix_dag import record_failures, skip_known_failures
from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.cache import CacheRung
from symfleet.concolic.rungs.diverse import DiverseRung
from symfleet.concolic.rungs.inversion import InversionRung
from symfleet.concolic.rungs.optimistic import OptimisticRung
from symfleet.concolic.rungs.rung import Job, Rung
from symfleet.concolic.rungs.search import SearchRung
from symfleet.concolic.rungs.smt import SmtRung
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.sources.fragments import FragmentSource
from symfleet.concolic.sources.joint import JointSource
from symfleet.concolic.sources.magic import MagicSource
from symfleet.concolic.sources.source import Source
from symfleet.concolic.sources.strings import StringSource
from symfleet.concolic.sources.tokens import TokenSource
from symfleet.concolic.tracer import Tracer
from symfleet.concolic.workspace import MAX_GOALS, Status
from symfleet.plugins import plugged_in


def usual_rungs(settings: EngineSettings, rationed: bool = True, extra: Sequence[Rung] = ()) -> list[Rung]:
    """Without the fast rungs, SMT has to do all the work and so gets all the time."""
    fast: list[Rung] = [CacheRung(), InversionRung(), SearchRung()] if settings.fast_solve else []
    smt = SmtRung(settings, rationed and settings.fast_solve)
    return [*fast, *plugged_in("RUNGS", settings.plugins), *extra, smt, DiverseRung(), OptimisticRung()]


def usual_sources(
    settings: EngineSettings, tokens: Sequence[bytes], seed: int, tracer: Tracer | None
) -> list[Source]:
    """`tracer` is None where the program cannot be run again."""
    sources: list[Source] = plugged_in("SOURCES", settings.plugins)
    if settings.strings:
        sources.append(StringSource())
    if settings.dictionary_tokens and tokens:
        sources.append(TokenSource(tokens, seed))
    if settings.fragments and tracer:
        sources.append(FragmentSource(seed))
    if settings.multi_solve:
        sources.append(JointSource(settings.multi_solve))
    if settings.multi_solve in (1, 2) and tracer:
        sources.append(MagicSource(tracer, follows_switches=settings.multi_solve == 2))
    return sources


@contextmanager
def timed(counters: Counter[str], name: str) -> Iterator[None]:
    started = time.perf_counter_ns()
    yield
    counters[f"{name}_ns"] += time.perf_counter_ns() - started


class Climb(NamedTuple):
    proposals: list[Proposal]
    asked: np.ndarray
    continuation: bytes


class Ladder(NamedTuple):
    settings: EngineSettings
    rungs: Sequence[Rung]
    sources: Sequence[Source] = ()

    def climb(self, job: Job, order: Order = Order()) -> Climb:  # noqa: B008  (an Order is frozen)
        with timed(job.counters, "stage.load"):
            job.path["stretches"] = self.settings.strings
            job.path["mends_checksums"] = self.settings.checksums
            load_path(job.path, job.trace, job.data)
        with timed(job.counters, "stage.choose"):
            postponed = self._choose(job, order)
        asked, names = job.goals["key"].copy(), job.goals["name"]
        job.counters.update({"branches": int(job.path["event_count"]), "goals": len(asked)})
        proposals = self._solve(job)
        if time.monotonic() > job.deadline:
            left = names[job.goals["status"] == Status.OPEN]
            # A visit that closed nothing would be repeated for ever.
            postponed = np.append(left, postponed) if len(left) < len(names) else postponed
        return Climb(self._propose(job, proposals), asked, postponed.tobytes())

    def _propose(self, job: Job, solved: list[Proposal]) -> list[Proposal]:
        with timed(job.counters, "stage.checksums"):
            checksums = Checksums(job.path)
            proposals = list(checksums.repaired(solved))
        for source in self.sources:
            with timed(job.counters, f"source.{source.name}.time"):
                made = checksums.repaired(list(source.propose(job, solved)))
            job.counters[f"source.{source.name}.proposed"] += len(made)
            proposals += made
        job.counters["checksums.repaired"] += checksums.repairs
        return proposals

    def _choose(self, job: Job, order: Order) -> np.ndarray:
        """Returns the names of the goals that are left for a continuation."""
        path, branches = job.path, job.branches
        mark_covered(branches.flags, branches.news, job.trace["hits"].view(np.uint64))
        continued = np.sort(np.frombuffer(order.continuation, np.uint32)[:MAX_GOALS])
        actions = (
            dict(order.actions)
            if order.target is None
            else {order.target: Action.SOLVE, **dict(order.actions)}
        )
        sides = [side % HIT_MAP_SIZE for side in actions]
        path["actions"][sides] = list(actions.values())
        path["usual_action"] = Action.USUAL if order.target is None else Action.SKIP
        choose_goals(path, branches.flags, branches.news, job.effort, continued)
        path["actions"][sides] = Action.USUAL
        postponed: np.ndarray = job.goals["name"][self.settings.max_goals :].copy()
        path["goal_count"] -= len(postponed)
        if self.settings.prefix_dag:
            job.counters["prefix_dag.reused"] += skip_known_failures(path)
        return postponed

    def _solve(self, job: Job) -> list[Proposal]:
        status, proposals = job.goals["status"], list[Proposal]()
        judged = False
        for rung in self.rungs:
            if not rung.exact and not judged:
                judged = True
                job.counters["goals.impossible"] += int(np.count_nonzero(status == Status.IMPOSSIBLE))
                if self.settings.prefix_dag and time.monotonic() < job.deadline:
                    record_failures(job.path)
            if (status <= rung.takes).any():
                with timed(job.counters, f"rung.{rung.name}.time"):
                    rung.solve(job)
                    made = read_models(job.path, len(proposals), rung.name, rung.exact)
                job.counters[f"rung.{rung.name}.models"] += len(made)
                proposals += made
        return proposals
