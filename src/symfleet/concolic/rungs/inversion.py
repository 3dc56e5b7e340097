"""Refutes the goal from what the prefix implies, or inverts it in one pass."""

from symfleet.concolic.inverse import aim
from symfleet.concolic.jit import Record, kernel
from symfleet.concolic.models import keep_model
from symfleet.concolic.prefix import refutes
from symfleet.concolic.rungs.rung import Job, next_goal, sweep
from symfleet.concolic.trial import HOLDS, settle
from symfleet.concolic.workspace import Status


@kernel
def _solve(path: Record) -> None:
    while next_goal(path, Status.OPEN.value, True):
        goal = path.goals[path.goal_number]
        if refutes(path, goal.term, goal.want):
            goal.status = Status.IMPOSSIBLE.value
        elif aim(path, goal, goal.term, goal.want) and settle(path, goal) == HOLDS:
            keep_model(path)


class InversionRung:
    name, exact, takes = "inversion", True, Status.OPEN

    def solve(self, job: Job) -> None:
        job.path["varied"] = job.effort > 0
        sweep(job, _solve)
