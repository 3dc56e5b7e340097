"""Solves the branch without its prefix. The path is often stricter than the program, so many such work."""

from symfleet.concolic.jit import Record, kernel
from symfleet.concolic.models import keep_model
from symfleet.concolic.prefix import tighten
from symfleet.concolic.rungs.rung import Job, next_goal, sweep
from symfleet.concolic.rungs.search import mend
from symfleet.concolic.trial import HOLDS, undo
from symfleet.concolic.workspace import Status

ATTEMPTS = 3


@kernel
def _solve(path: Record) -> None:
    while next_goal(path, Status.IMPOSSIBLE.value, False):
        goal = path.goals[path.goal_number]
        tighten(path, goal.term)
        for attempt in range(ATTEMPTS):
            path.varied = attempt > 0
            if mend(path, goal) == HOLDS:
                keep_model(path)
                break
            undo(path)


class OptimisticRung:
    name, exact, takes = "optimistic", False, Status.IMPOSSIBLE

    def solve(self, job: Job) -> None:
        sweep(job, _solve)
