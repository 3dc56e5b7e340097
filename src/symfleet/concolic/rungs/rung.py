"""What a rung is, and how it walks the goals."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.byte_sets import sought_values
from symfleet.concolic.jit import Record, kernel
from symfleet.concolic.prefix import advance, rewind
from symfleet.concolic.settings import Strategy
from symfleet.concolic.trial import undo
from symfleet.concolic.workspace import Status

# A few milliseconds, after which a kernel returns so that the clock can be read.
WORK_BETWEEN_PAUSES = 1 << 20


@dataclass(frozen=True)
class Job:
    """One visit to one input."""

    path: Record
    trace: Record
    data: bytes
    branches: BranchMap
    effort: int
    strategy: Strategy
    started: float
    deadline: float
    """Both on the clock of `time.monotonic`."""
    run_limit: float
    """The seconds that another run of the program may take."""
    counters: Counter[str]

    @property
    def goals(self) -> Record:
        return self.path["goals"][: self.path["goal_count"]]

    def matching_positions(self) -> set[int]:
        """Of the goals that make one byte equal to something."""
        _find_matching(self.path)
        return set(self.goals["position"][self.goals["matches"] != 0].tolist())


@kernel
def _find_matching(path: Record) -> None:
    for number in range(path.goal_count):
        goal = path.goals[number]
        goal.matches = goal.status == Status.SOLVED and sought_values(path, goal.term, goal.want)[0]


class Rung(Protocol):
    name: str
    exact: bool
    """Whether it keeps only models that `trial.settle` has checked against the prefix."""
    takes: Status
    """It is called if some goal's status is at most this."""

    def solve(self, job: Job) -> None:
        """Calls `models.keep_model` for each goal that it can solve."""


@kernel
def next_goal(path: Record, status: int, with_prefix: bool) -> bool:
    """Moves `goal_number` to the next goal whose status is at most `status`. False to end or pause."""
    undo(path)
    while path.goal_cursor < path.goal_count and path.work < path.pause_at:
        path.goal_number = path.goal_cursor
        path.goal_cursor += 1
        if path.goals[path.goal_number].status <= status:
            if with_prefix:
                advance(path, path.goals[path.goal_number].position)
            return True
    return False


def sweep(job: Job, solve_some: Callable[[Record], None]) -> None:
    """Calls a function that takes goals from `next_goal`, until the goals or the time run out."""
    path = job.path
    rewind(path)
    path["goal_cursor"] = 0
    while path["goal_cursor"] < path["goal_count"] and time.monotonic() < job.deadline:
        path["pause_at"] = path["work"] + WORK_BETWEEN_PAUSES
        solve_some(path)
