"""Asks an SMT solver. One query costs as much as hundreds of inversions, so this rung has an allowance."""

import dataclasses
import math
import time
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from symfleet.concolic.allowance import Allowance
from symfleet.concolic.branch_map import claim_try
from symfleet.concolic.jit import Record, integer, kernel, word
from symfleet.concolic.models import apply_change, keep_model
from symfleet.concolic.rungs.cache import remember
from symfleet.concolic.rungs.rung import Job, next_goal, sweep
from symfleet.concolic.rungs.search import mend
from symfleet.concolic.settings import MAX_EFFORT, EngineSettings
from symfleet.concolic.slicing import slice_goal
from symfleet.concolic.smtlib import Choice, Query, translate
from symfleet.concolic.solvers import SOLVERS, Answer, NoModel
from symfleet.concolic.trial import HOLDS, assign, settle, undo
from symfleet.concolic.words import mix
from symfleet.concolic.workspace import Status

# By effort: the seconds earned for each second spent on anything else, the part of `solver_timeout` that a
# query gets, its size in terms, and how many queries all workers together may spend on one side of a branch.
SHARE = (0.03, 0.15, 1.0)
PATIENCE = (0.1, 0.3, 1.0)
MAX_TERMS = (400, 1500, 6000)
TRIES_PER_SIDE = (2, 4, 8)
SAVED_QUERIES = 4
"""Of effort 0."""
REFINEMENTS = 4
REMEMBERED_FAILURES = 1 << 16


@kernel
def _next_query(path: Record, flags: Record, news: Record, tries: int, everywhere: bool) -> bool:
    while next_goal(path, Status.OPEN.value, True):
        goal = path.goals[path.goal_number]
        if not tries or goal.action:
            return True
        if (goal.frontier or everywhere) and claim_try(flags, news, mix(goal.side, word(tries)), tries):
            return True
    return False


@kernel
def _adopt(path: Record, offsets: Record, values: Record) -> int:
    """Keeps a solver's model if the evaluator agrees. Returns HOLDS, or a term that it breaks."""
    goal = path.goals[path.goal_number]
    undo(path)
    for place in range(len(offsets)):
        apply_change(path, goal, offsets[place], word(values[place]))
    path.varied = 0
    wrong = mend(path, goal)
    if wrong != HOLDS:
        return wrong
    # A solver changes bytes that it need not. The closer to its parent, the more of the input still parses.
    for place in range(path.touched_count):
        variable = integer(path.touched[place])
        term = path.terms[variable]
        value = term.value
        if term.variable == variable and value != term.traced:
            assign(path, goal, variable, term.traced)
            if settle(path, goal) != HOLDS:
                assign(path, goal, variable, value)
    remember(path)
    keep_model(path)
    return HOLDS


def next_query(job: Job, tries: int = 0) -> bool:
    """Moves to the next open goal, of those with one of their `tries` left unless that is 0."""
    return _next_query(job.path, job.branches.flags, job.branches.news, tries, job.effort > 0)


def pose(job: Job, required: Sequence[int] = (), choice: Choice | None = None) -> Query | None:
    """The current goal with its slice of the prefix, or None if that is too large."""
    path, goal = job.path, job.path["goals"][job.path["goal_number"]]
    if not slice_goal(path, goal, np.array(required, np.int64), MAX_TERMS[job.effort]):
        return None
    cone, wanted = path["cone"][: path["cone_count"]], {int(goal["term"]): int(goal["want"])}
    return translate(path, cone, goal["position"], wanted, summarised=True, choice=choice)


def adopt(job: Job, query: Query, model: dict[str, int]) -> int:
    offsets = np.array([query.variables[name] for name in model], np.int64)
    return _adopt(job.path, offsets, np.array(list(model.values()), np.int64))


class Asker:
    """A solver that remembers the queries that had no model."""

    def __init__(self, settings: EngineSettings) -> None:
        self._ask = SOLVERS[settings.solver]
        self._limit = settings.solver_timeout
        self._failures: OrderedDict[int, NoModel] = OrderedDict()

    def ask(self, job: Job, query: Query) -> tuple[Answer, bool]:
        """Also says whether the answer came from memory."""
        proven, tried = hash(query.text), hash((query.text, job.effort))
        if known := self._failures.get(proven) or self._failures.get(tried):
            return known, True
        limit = min(PATIENCE[job.effort] * self._limit, max(job.deadline - time.monotonic(), 1e-3))
        answer = self._ask(query, limit)
        if isinstance(answer, NoModel):
            self._failures[tried if answer is NoModel.TIMEOUT else proven] = answer
            if len(self._failures) > REMEMBERED_FAILURES:
                self._failures.popitem(last=False)
        return answer, False


class SmtRung:
    name, exact, takes = "smt", True, Status.OPEN

    def __init__(self, settings: EngineSettings, rationed: bool = True) -> None:
        self._asker = Asker(settings)
        self._short_query = PATIENCE[0] * settings.solver_timeout
        self._allowance = Allowance(SAVED_QUERIES * self._short_query if rationed else math.inf)
        self._rationed = rationed
        self._idle_since = time.monotonic()

    def solve(self, job: Job) -> None:
        job = dataclasses.replace(job, effort=job.effort if self._rationed else MAX_EFFORT)
        self._allowance.earn(SHARE[job.effort] * (time.monotonic() - self._idle_since))
        if self._allowance:
            sweep(job, lambda _: self._solve_next(job))
            undo(job.path)
        self._idle_since = time.monotonic()

    def _solve_next(self, job: Job) -> None:
        tries = TRIES_PER_SIDE[job.effort] if self._rationed else 0
        with self._allowance.spending():
            if next_query(job, tries):
                self._solve_goal(job)
        if not self._allowance:
            job.path["goal_cursor"] = job.path["goal_count"]

    def _solve_goal(self, job: Job) -> None:
        """The slice may leave conditions out. One that a model breaks is added for another query."""
        goal = job.path["goals"][job.path["goal_number"]]
        required: list[int] = []
        for _ in range(REFINEMENTS):
            if not (query := pose(job, required)):
                job.counters["smt.too_large"] += 1
                return
            answer, known = self._asker.ask(job, query)
            job.counters["smt.cached" if known else "smt.queries"] += 1
            if isinstance(answer, NoModel):
                job.counters[f"smt.{answer.value}"] += 1
                if answer is NoModel.UNSATISFIABLE:
                    goal["status"] = Status.IMPOSSIBLE
                return
            wrong = adopt(job, query, answer)
            # A solver that opens new branches pays for its next query.
            self._allowance.earn(self._short_query if wrong == HOLDS and goal["frontier"] else 0)
            if wrong == HOLDS or wrong == goal["term"] or wrong in required:
                return
            required.append(wrong)
