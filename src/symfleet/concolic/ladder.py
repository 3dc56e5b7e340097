"""From a trace to candidates: load the path, choose goals, and send them down the rungs."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from symfleet.concolic.branch_map import BranchMap, mark_covered
from symfleet.concolic.goals import choose_goals
from symfleet.concolic.jit import Record
from symfleet.concolic.loader import load_path
from symfleet.concolic.models import candidates
from symfleet.concolic.results import Candidate
from symfleet.concolic.rungs.cache import CacheRung
from symfleet.concolic.rungs.inversion import InversionRung
from symfleet.concolic.rungs.optimistic import OptimisticRung
from symfleet.concolic.rungs.rung import Job, Rung
from symfleet.concolic.rungs.search import SearchRung
from symfleet.concolic.rungs.smt import SmtRung
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.workspace import Status, new_workspace


def usual_rungs(settings: EngineSettings, rationed: bool = True) -> list[Rung]:
    return [CacheRung(), InversionRung(), SearchRung(), SmtRung(settings, rationed), OptimisticRung()]


@contextmanager
def timed(counters: Counter[str], name: str) -> Iterator[None]:
    started = time.perf_counter_ns()
    yield
    counters[f"{name}_ns"] += time.perf_counter_ns() - started


class Ladder:
    def __init__(self, rungs: Sequence[Rung], branches: BranchMap, seed: int) -> None:
        self.rungs, self.branches = rungs, branches
        self.path = new_workspace(seed)

    def climb(
        self, trace: Record, data: bytes, effort: int, started: float, deadline: float, counters: Counter[str]
    ) -> Iterator[Candidate]:
        path, branches = self.path, self.branches
        with timed(counters, "stage.load"):
            load_path(path, trace, data)
        with timed(counters, "stage.choose"):
            mark_covered(branches.flags, branches.news, trace["hits"].view(np.uint64))
            choose_goals(path, branches.flags, branches.news, effort)
        status = self.goals["status"]
        counters.update({"branches": int(path["event_count"]), "goals": len(status)})
        job = Job(path, branches, effort, started, deadline, counters)
        makers, unsolved = [], len(status)
        for rung in self.rungs:
            if not (status <= (Status.OPEN if rung.exact else Status.IMPOSSIBLE)).any():
                continue
            if not rung.exact:
                counters["goals.impossible"] += int(np.count_nonzero(status == Status.IMPOSSIBLE))
            with timed(counters, f"rung.{rung.name}.time"):
                rung.solve(job)
            before, unsolved = unsolved, int(np.count_nonzero(status != Status.SOLVED))
            counters[f"rung.{rung.name}.solved"] += before - unsolved
            makers.append((rung.name, rung.exact, int(path["model_count"])))
        return candidates(path, data, makers)

    @property
    def goals(self) -> Record:
        """Those of the last path."""
        return self.path["goals"][: self.path["goal_count"]]
