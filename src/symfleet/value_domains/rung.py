"""Asks the SMT solver for a goal with its operand held to a domain.

It never closes a goal that it has not solved, and spends none of the SMT rung's time or tries. So whatever
happens here, the full formula follows.
"""

import dataclasses
import math
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from symfleet.concolic.allowance import Allowance
from symfleet.concolic.operators import Op
from symfleet.concolic.rungs.rung import Job, sweep
from symfleet.concolic.rungs.smt import PATIENCE, Asker, adopt, next_query, pose
from symfleet.concolic.settings import MAX_EFFORT, EngineSettings
from symfleet.concolic.smtlib import Choice
from symfleet.concolic.solvers import NoModel
from symfleet.concolic.trial import HOLDS, undo
from symfleet.concolic.workspace import Status
from symfleet.value_domains.comparisons import find_comparisons, prefilter
from symfleet.value_domains.feedback import MAX_SITES, Domain, Feedback

SHARE = 0.02
"""Of the engine's time. It is small because a value seen before mostly leads to a side seen before."""


class _Attempt(NamedTuple):
    goal: int
    domain: Domain
    choice: Choice


class DomainRung:
    name, exact, takes = "domain", True, Status.OPEN

    def __init__(self, settings: EngineSettings) -> None:
        """As for the SMT rung, there is no allowance without the fast rungs."""
        self._rationed = settings.fast_solve
        self._allowance = Allowance(PATIENCE[0] * settings.solver_timeout if self._rationed else math.inf)
        self._asker = Asker(settings)
        self._feedback: dict[Domain, Feedback] = {}
        self.use(())

    def use(self, domains: Iterable[Domain]) -> None:
        self._domains = {(domain.site, domain.bits): domain for domain in domains}
        self._sites = {site for site, _ in self._domains}

    def take_feedback(self) -> list[Feedback]:
        rows, self._feedback = list(self._feedback.values()), {}
        return rows

    def solve(self, job: Job) -> None:
        now = time.monotonic()
        self._allowance.earn(SHARE * (now - job.started))
        if not (self._domains and self._allowance):
            return
        with self._allowance.spending():
            attempts = list(self._prefiltered(job))[::-1]
        if attempts:
            # The other half of the time that is left belongs to the full formula.
            effort = job.effort if self._rationed else MAX_EFFORT
            job = dataclasses.replace(job, effort=effort, deadline=(now + job.deadline) / 2)
            sweep(job, lambda _: self._try_next(job, attempts))
            undo(job.path)

    def _prefiltered(self, job: Job) -> Iterator[_Attempt]:
        """The open goals whose domain has a value that would turn the comparison."""
        goals, terms = job.goals, job.path["terms"]
        numbers = np.flatnonzero(goals["status"] == Status.OPEN.value)
        events = job.path["events"].take(goals["position"][numbers])
        sites = events["site"].tolist()
        if self._sites.isdisjoint(sites):
            return
        for index, test, negated, subject in np.transpose(find_comparisons(terms, events)).tolist():
            if sites[index] not in self._sites:
                continue
            if not (domain := self._domains.get((sites[index], int(terms[subject]["width"])))):
                continue
            on_left = bool(terms[test]["a"] == subject)
            other, values = terms[terms[test]["b" if on_left else "a"]], list(domain.values)
            if not other["variable"]:
                op, outcome = Op(terms[test]["op"]), int(goals["want"][numbers[index]]) != negated
                values = prefilter(values, domain.bits, op, int(other["traced"]), on_left, outcome)
            if values:
                yield _Attempt(int(numbers[index]), domain, Choice(subject, values))
            else:
                self._note(job, domain, prefilter_rejects=1)

    def _try_next(self, job: Job, attempts: list[_Attempt]) -> None:
        with self._allowance.spending():
            job.path["goal_cursor"], domain, choice = attempts.pop()
            if next_query(job):
                self._ask(job, domain, choice)
        job.path["goal_cursor"] = 0 if attempts and self._allowance else job.path["goal_count"]

    def _ask(self, job: Job, domain: Domain, choice: Choice) -> None:
        """Only a query that reaches the solver is evidence against a domain."""
        if not (query := pose(job, choice=choice)):
            job.counters["domain.too_large"] += 1
            return
        started = time.perf_counter_ns()
        answer, known = self._asker.ask(job, query)
        microseconds = (time.perf_counter_ns() - started) // 1000
        if known:
            job.counters["domain.cached"] += 1
            return
        if isinstance(answer, NoModel):
            outcome = {"solver_unsat" if answer is NoModel.UNSATISFIABLE else "unknown": 1}
        else:
            valid = adopt(job, query, answer) == HOLDS
            outcome = {"sat": 1, "validated" if valid else "validation_failures": 1}
        self._note(job, domain, solver_queries=1, solver_time_us=microseconds, **outcome)

    def _note(self, job: Job, domain: Domain, **counts: int) -> None:
        """Past the limit of a record, an attempt is only in the counters, and suppresses nothing."""
        row = self._feedback.get(domain) or Feedback.untried(domain)
        if len(self._feedback) < MAX_SITES:
            self._feedback[domain] = row
        job.counters["domain.fallbacks"] += "validated" not in counts
        for name, count in {"attempts": 1, **counts}.items():
            job.counters[f"domain.{name}"] += count
            setattr(row, name, getattr(row, name) + count)
