"""The part of the prefix that bears on a goal: what shares a byte with it, directly or through others."""

from symfleet.concolic.byte_sets import allowed_values
from symfleet.concolic.cones import gather_cone
from symfleet.concolic.jit import Record, integer, kernel
from symfleet.concolic.loader import is_enumerable
from symfleet.concolic.operators import Op
from symfleet.concolic.prefix import pop_task, push_task


@kernel
def add_to_slice(path: Record, root: int, limit: int) -> bool:
    """False, and nothing is added, if the slice would have over `limit` terms."""
    count = gather_cone(path, root, path.cone, path.cone_count, limit, True)
    path.cone_count = max(path.cone_count, count)
    return count >= 0


@kernel
def slice_goal(path: Record, goal: Record, required: Record, limit: int) -> bool:
    """Fills `cone` with the goal, the `required` terms, and as much of the slice as `limit` allows.

    Events on one variable are left out, since its range or its set of values stands for them.
    """
    path.visit += 1
    path.cone_count = 0
    if not add_to_slice(path, goal.term, limit):
        return False
    for root in required:
        if not add_to_slice(path, root, limit):
            return False
    place, give_up_at = 0, path.work + 16 * limit
    while place < path.cone_count:
        variable = path.terms[path.cone[place]]
        path.task_count = 0
        if variable.op == Op.INPUT or variable.op == Op.LENGTH:
            push_task(path, path.cone[place], variable.low, variable.span)
        place += 1
        while path.task_count and path.work < give_up_at:
            index, low, span = pop_task(path)
            term = path.terms[index]
            path.work += 1
            if (
                term.held < path.position
                and term.variable != path.length_term
                and not is_enumerable(path, term)
            ):
                add_to_slice(path, index, limit)
            for user in path.users[term.first_user : path.terms[index + 1].first_user]:
                if path.terms[user].needed < path.position and path.terms[user].reached != path.visit:
                    path.terms[user].reached = path.visit
                    push_task(path, integer(user), low, span)
    for place in range(path.cone_count):
        if path.terms[path.cone[place]].op == Op.INPUT:
            allowed_values(path, path.cone[place])
    return True
