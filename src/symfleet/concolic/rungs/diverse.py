"""Samples further inputs for a goal that is solved, from the ranges and byte sets that its prefix allows.

What lies behind a branch depends on more than its own bytes, and mostly on those that follow them.
"""

from symfleet.concolic.byte_sets import allowed_values, is_empty, pick_member
from symfleet.concolic.jit import Record, integer, kernel, word
from symfleet.concolic.loader import byte_term
from symfleet.concolic.models import keep_model
from symfleet.concolic.operators import Op
from symfleet.concolic.orders import Action
from symfleet.concolic.prefix import tighten
from symfleet.concolic.rungs.rung import Job, next_goal, sweep
from symfleet.concolic.rungs.search import mend
from symfleet.concolic.trial import HOLDS, assign, undo
from symfleet.concolic.workspace import Status, random_below

SAMPLES, FRONTIER_SAMPLES = 2, 8
NEIGHBOURS, REACH = 3, 16
WORK = 20_000


@kernel
def _vary_neighbours(path: Record, goal: Record) -> None:
    first = path.terms[path.touched[0]]
    for _ in range(NEIGHBOURS if first.op == Op.INPUT else 0):
        offset = first.argument + random_below(path, REACH) - REACH // 4
        variable = byte_term(path, offset) if 0 <= offset < path.length else 0
        if variable and not path.terms[variable].dirty:
            values = allowed_values(path, variable)
            if not is_empty(values):
                assign(path, goal, variable, word(pick_member(path, values, integer(0))))


@kernel
def _sample(path: Record) -> None:
    path.varied = 1
    while next_goal(path, Status.SOLVED.value, True):
        goal = path.goals[path.goal_number]
        if goal.status != Status.SOLVED or not (path.samples_all or goal.action == Action.SAMPLE):
            continue
        if path.terms[goal.term].variable == path.length_term:
            continue
        tighten(path, goal.term)
        give_up_at = path.work + WORK
        for _ in range(FRONTIER_SAMPLES if goal.frontier else SAMPLES):
            if path.work < give_up_at and mend(path, goal) == HOLDS:
                _vary_neighbours(path, goal)
                if mend(path, goal) == HOLDS:
                    keep_model(path)
            undo(path)


class DiverseRung:
    name, exact, takes = "diverse", True, Status.SOLVED

    def solve(self, job: Job) -> None:
        job.path["samples_all"] = job.strategy == "diverse"
        if job.path["samples_all"] or (job.goals["action"] == Action.SAMPLE).any():
            sweep(job, _sample)
