"""Tries the model that a costly rung found for the same condition on an earlier path."""

from symfleet.concolic.jit import Record, integer, kernel, word
from symfleet.concolic.models import apply_change, keep_model, list_changes
from symfleet.concolic.rungs.rung import Job, next_goal, sweep
from symfleet.concolic.trial import HOLDS, settle
from symfleet.concolic.words import mix
from symfleet.concolic.workspace import Status


@kernel
def remember(path: Record) -> None:
    goal = path.goals[path.goal_number]
    key = mix(path.terms[goal.term].shape, goal.want)
    entry = path.remembered[key % word(len(path.remembered))]
    entry.key, entry.count = key, list_changes(path, entry.changes, 0)


@kernel
def _solve(path: Record) -> None:
    while next_goal(path, Status.OPEN.value, False):
        goal = path.goals[path.goal_number]
        key = mix(path.terms[goal.term].shape, goal.want)
        entry = path.remembered[key % word(len(path.remembered))]
        if entry.key == key:
            # Checking a model needs the position of the prefix, but nothing that it implies.
            path.position = goal.position
            for place in range(entry.count):
                apply_change(
                    path, goal, integer(entry.changes[place].offset), word(entry.changes[place].value)
                )
            if settle(path, goal) == HOLDS:
                keep_model(path)


class CacheRung:
    name, exact, takes = "cache", True, Status.OPEN

    def solve(self, job: Job) -> None:
        sweep(job, _solve)
