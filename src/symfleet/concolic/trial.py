"""Tries changes to the input against the path.

A change spreads forwards only through terms whose value it alters and that the prefix or the goal depends
on. That is the slice by shared bytes, found while it is evaluated.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from symfleet.concolic.evaluator import evaluate
from symfleet.concolic.jit import ONE, ZERO, Record, Word, integer, kernel

HOLDS = 0


@kernel
def _set(path: Record, index: int, value: Word, horizon: int) -> None:
    term = path.terms[index]
    term.value = value
    if not term.dirty:
        term.dirty = 1
        path.touched[path.touched_count] = index
        path.touched_count += 1
    for place in range(term.first_user, path.terms[index + 1].first_user):
        user = path.users[place]
        bit = ONE << (user & 63)
        if path.terms[user].needed <= horizon and not path.queue[user >> 6] & bit:
            path.queue[user >> 6] |= bit
            path.lowest_queued = min(path.lowest_queued, user >> 6) if path.queued_count else user >> 6
            path.queued_count += 1
    path.work += path.terms[index + 1].first_user - term.first_user


@kernel
def assign(path: Record, goal: Record, variable: int, value: Word) -> None:
    if path.terms[variable].value != value:
        _set(path, variable, value, goal.position)


@kernel
def settle(path: Record, goal: Record) -> int:
    """Spreads the changes. Returns HOLDS if the prefix still does and the goal is met.

    Otherwise returns the first term that is wrong. It may be called again after further changes.
    """
    terms = path.terms
    while path.queued_count:
        while not path.queue[path.lowest_queued]:
            path.lowest_queued += 1
        bits = path.queue[path.lowest_queued]
        index: int = 64 * path.lowest_queued + integer(trailing_zeros(bits))
        term = terms[index]
        value = evaluate(path, term, terms[term.a].value, terms[term.b].value, terms[term.c].value)
        if term.held < path.position and value != term.traced:
            return index
        path.queue[path.lowest_queued] = bits & (bits - ONE)
        path.queued_count -= 1
        if value != term.value:
            _set(path, index, value, goal.position)
    return HOLDS if terms[goal.term].value == goal.want else integer(goal.term)


@kernel
def undo(path: Record) -> None:
    """Back to the traced input."""
    for place in range(path.touched_count):
        term = path.terms[path.touched[place]]
        term.value, term.dirty = term.traced, 0
    path.touched_count = 0
    while path.queued_count:
        bits = path.queue[path.lowest_queued]
        path.queue[path.lowest_queued] = ZERO
        path.lowest_queued += 1
        while bits:
            bits &= bits - ONE
            path.queued_count -= 1
