"""Bounded local search: inverts the goal, then whichever condition that broke, and so on."""

from symfleet.concolic.inverse import aim
from symfleet.concolic.jit import Record, kernel
from symfleet.concolic.models import keep_model
from symfleet.concolic.prefix import tighten
from symfleet.concolic.rungs.cache import remember
from symfleet.concolic.rungs.rung import Job, next_goal, sweep
from symfleet.concolic.trial import HOLDS, settle, undo
from symfleet.concolic.workspace import Status

REPAIRS = 12
RESTARTS, FRONTIER_RESTARTS = 3, 12
WORK, FRONTIER_WORK = 20_000, 200_000


@kernel
def mend(path: Record, goal: Record) -> int:
    """Repairs the changes being tried. Returns HOLDS, or the first term that was wrong."""
    first = wrong = settle(path, goal)
    for _ in range(REPAIRS):
        if wrong == HOLDS or not aim(
            path, goal, wrong, goal.want if wrong == goal.term else path.terms[wrong].traced
        ):
            break
        wrong = settle(path, goal)
    return HOLDS if wrong == HOLDS else first


@kernel
def _solve(path: Record) -> None:
    while next_goal(path, Status.OPEN.value, True):
        goal = path.goals[path.goal_number]
        give_up_at = path.work + (FRONTIER_WORK if goal.frontier else WORK)
        tighten(path, goal.term)
        for attempt in range(FRONTIER_RESTARTS if goal.frontier else RESTARTS):
            path.varied = attempt > 0
            if mend(path, goal) == HOLDS:
                remember(path)
                keep_model(path)
                break
            if path.work > give_up_at:
                break
            undo(path)


class SearchRung:
    name, exact, takes = "search", True, Status.OPEN

    def solve(self, job: Job) -> None:
        sweep(job, _solve)
