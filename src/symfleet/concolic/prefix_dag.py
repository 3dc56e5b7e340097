"""Paths that begin alike share what was learnt about their beginning.

A prefix is a node of the DAG, named by a digest of its parent and its last event. Under it are kept the
goals that no exact rung could solve there. The table forgets when it is full.
"""

from symfleet.concolic.jit import ONE, Record, kernel, word
from symfleet.concolic.loader import placed_shape
from symfleet.concolic.words import mix
from symfleet.concolic.workspace import Status


@kernel
def skip_known_failures(path: Record) -> int:
    """Names each goal by its prefix, and returns how many it closed."""
    prefix, passed, skipped = ONE, 0, 0
    for number in range(path.goal_count):
        goal = path.goals[number]
        for position in range(passed, goal.position):
            term = path.terms[path.events[position].term]
            prefix = mix(mix(prefix, placed_shape(path, term)), term.traced)
        passed = goal.position
        goal.after_prefix = mix(mix(prefix, placed_shape(path, path.terms[goal.term])), goal.want)
        if (
            path.failures[goal.after_prefix % word(len(path.failures))] == goal.after_prefix
            and not goal.action
        ):
            goal.status = Status.SKIPPED.value
            skipped += 1
    return skipped


@kernel
def record_failures(path: Record) -> None:
    """A goal that is merely open may yet get its turn with the SMT solver if it is on the frontier."""
    for number in range(path.goal_count):
        goal = path.goals[number]
        if goal.status == Status.IMPOSSIBLE or (goal.status == Status.OPEN and not goal.frontier):
            path.failures[goal.after_prefix % word(len(path.failures))] = goal.after_prefix
