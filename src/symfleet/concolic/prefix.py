"""What the path so far implies, kept up incrementally as goals are taken in order.

Each event narrows the ranges of the terms beneath it. That refutes most impossible goals without a solver,
and tells inversion which operands are still free.
"""

from symfleet.concolic.byte_sets import (
    allowed_values,
    both,
    is_empty,
    last_member,
    next_member,
    values_giving,
)
from symfleet.concolic.cones import gather_cone
from symfleet.concolic.jit import ALL, ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.loader import is_enumerable
from symfleet.concolic.operators import Op
from symfleet.concolic.ranges import FOUND, contains, image, intersect, preimage
from symfleet.concolic.words import mask_of
from symfleet.concolic.workspace import MAX_TASKS
from symfleet.program import MAX_INPUT_BYTES

# An input may grow to four times its length, or to this.
MIN_GROWTH_LIMIT = 1 << 16
MAX_BOUNDED_CONE = 512


@kernel
def rewind(path: Record) -> None:
    """Back to the start of the path, where nothing is known."""
    path.position = 0
    for index in range(1, path.term_count):
        term = path.terms[index]
        term.low, term.span = (ZERO, term.bits) if term.variable else (term.traced, ZERO)
    for index in range(path.byte_count):
        byte = path.bytes[index]
        byte.pending_event = byte.first_event
        for quarter in range(4):
            byte.allowed[quarter] = ALL
    if path.length_term:
        length = path.terms[path.length_term]
        length.span = max(word(min(max(4 * path.length, MIN_GROWTH_LIMIT), MAX_INPUT_BYTES)), length.traced)


@kernel
def push_task(path: Record, index: int, low: Word, span: Word) -> None:
    if path.task_count < MAX_TASKS:
        task = path.tasks[path.task_count]
        task.term, task.low, task.span = index, low, span
        path.task_count += 1


@kernel
def pop_task(path: Record) -> tuple[int, Word, Word]:
    path.task_count -= 1
    task = path.tasks[path.task_count]
    return task.term, task.low, task.span


@kernel
def _restrict(term: Record, low: Word, span: Word) -> bool:
    """Whether the term's range shrank. The traced value always stays in it."""
    mask, before = mask_of(term.width), term.span
    meets, low, span = intersect(term.low, term.span, low, span, mask)
    if meets and span < before and contains(low, span, term.traced, mask):
        term.low, term.span = low, span
    return bool(term.span < before)


@kernel
def _determines_operands(term: Record, a: Record, b: Record) -> bool:
    """Whether only the traced operands give the term its traced value."""
    op = term.op
    if (
        op == Op.CONCAT
        or (op == Op.AND and term.traced == mask_of(term.width))
        or (op == Op.OR and not term.traced)
    ):
        return True
    return bool((op == Op.ADD or op == Op.OR or op == Op.XOR) and not a.bits & b.bits)


@kernel
def _hold(path: Record, root: int) -> None:
    path.task_count = 0
    push_task(path, root, path.terms[root].traced, ZERO)
    while path.task_count:
        index, low, span = pop_task(path)
        term = path.terms[index]
        if not _restrict(term, low, span) or term.op < Op.ZEXT:
            continue
        a, b, c = path.terms[term.a], path.terms[term.b], path.terms[term.c]
        if term.op == Op.ITE:
            taken, other = (term.b, c) if a.traced else (term.c, b)
            if (
                not a.span
                or not intersect(other.low, other.span, term.low, term.span, mask_of(term.width))[0]
            ):
                push_task(path, integer(term.a), a.traced, ZERO)
                push_task(path, integer(taken), term.low, term.span)
        elif not term.span and _determines_operands(term, a, b):
            push_task(path, integer(term.a), a.traced, ZERO)
            push_task(path, integer(term.b), b.traced, ZERO)
        elif not a.span or not b.span:
            on_left = not b.span
            state, low, span = preimage(
                path, term, on_left, b.traced if on_left else a.traced, term.low, term.span
            )
            if state == FOUND:
                push_task(path, integer(term.a if on_left else term.b), low, span)


@kernel
def advance(path: Record, position: int) -> None:
    """Takes the events before `position` into the prefix. Those on one byte wait until it is asked about."""
    for passed in range(path.position, position):
        index = path.events[passed].term
        if path.terms[index].held == passed and not is_enumerable(path, path.terms[index]):
            _hold(path, index)
    path.position = position


@kernel
def tighten(path: Record, root: int) -> None:
    """Works ranges upwards, from the variables to `root`."""
    path.visit += 1
    for place in range(gather_cone(path, root, path.cone, 0, MAX_BOUNDED_CONE, False)):
        index = path.cone[place]
        term = path.terms[index]
        if term.span and term.op == Op.INPUT:
            values = allowed_values(path, index)
            if not is_empty(values):
                least = next_member(values, 0)
                _restrict(term, word(least), word(last_member(values) - least))
        elif term.held < path.position:
            _restrict(term, term.traced, ZERO)
        elif term.span and term.op >= Op.ZEXT:
            low, span = image(path, term)
            _restrict(term, low, span)


@kernel
def refutes(path: Record, index: int, want: Word) -> bool:
    """Whether the prefix is known to keep the term from that value."""
    term = path.terms[index]
    if is_enumerable(path, term):
        return is_empty(
            both(values_giving(path, index, want, ZERO), allowed_values(path, integer(term.variable)))
        )
    tighten(path, index)
    return not contains(term.low, term.span, want, mask_of(term.width))
