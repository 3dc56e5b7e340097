"""Inversion: works from a wanted value down to the input, one operator at a time.

Each rule turns "this term is in that range" into tasks for the operands. A rule looks at one operator and
may be wrong about the whole, so whatever comes out is checked by `trial.settle`.
"""

import numpy as np

from symfleet.concolic.byte_sets import allowed_values, both, is_empty, pick_member, values_giving
from symfleet.concolic.evaluator import entry_of, evaluate
from symfleet.concolic.jit import ONE, ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.loader import is_enumerable
from symfleet.concolic.operators import Op
from symfleet.concolic.picking import chance, pick_value, prefers_left, reachable_part
from symfleet.concolic.prefix import pop_task, push_task
from symfleet.concolic.ranges import FOUND, NO_RULE, contains, extremes, factor_of, intersect, preimage
from symfleet.concolic.trial import assign
from symfleet.concolic.words import as_float, as_signed, float_bits, mask_of, odd_inverse, sign_bit
from symfleet.concolic.workspace import MAX_TASKS, random_below

SPARE_GROWTH = 32


@kernel
def _can_reach(term: Record, low: Word, span: Word) -> bool:
    return intersect(term.low, term.span, low, span, mask_of(term.width))[0]


@kernel
def _want(path: Record, index: int, value: Word) -> bool:
    push_task(path, integer(index), value & mask_of(path.terms[index].width), ZERO)
    return True


@kernel
def _bitwise(path: Record, term: Record, target: Word, left: bool) -> bool:
    """Both operands do what they must, and the preferred one does the rest as far as it can."""
    first, second = (term.a, term.b) if left else (term.b, term.a)
    one, two = path.terms[first], path.terms[second]
    if term.op == Op.AND:
        x, y = one.value | target, two.value | target
        x &= target | ~y
    elif term.op == Op.XOR and one.bits & two.bits:
        x = (target ^ two.value) & one.bits
        y = target ^ x
    else:
        x, y = one.value & target, two.value & target
        x |= target & ~y & one.bits
        y |= target & ~x
    return _want(path, first, x) and _want(path, second, y)


@kernel
def _sum(path: Record, term: Record, target: Word) -> bool:
    """A number put together from fields or digits, where the target says what each must be."""
    a, b = path.terms[term.a], path.terms[term.b]
    if not a.bits & b.bits:
        return _bitwise(path, term, target, True)
    for high, low in ((term.a, term.b), (term.b, term.a)):
        scaled, digit = path.terms[high], path.terms[low]
        base = path.terms[scaled.b]
        if scaled.op == Op.MUL and not base.span and digit.span < base.value:
            rest = digit.low + (target - digit.low) % base.value
            return _want(path, low, rest) and _want(path, high, target - rest)
    return False


@kernel
def _by_range(path: Record, term: Record, low: Word, span: Word, left: bool) -> int:
    """Changes one operand, exactly. If neither is enough by itself, one goes as far as the other allows."""
    mask, state = mask_of(term.width), NO_RULE
    for attempt in range(4):
        on_left = left == (attempt % 2 == 0)
        index, other = (term.a, path.terms[term.b]) if on_left else (term.b, path.terms[term.a])
        if not path.terms[index].span or (attempt >= 2 and not other.span):
            continue
        value, start, room = other.value, low, span
        if attempt >= 2 and (term.op == Op.ADD or term.op == Op.SUB):
            value, room = other.low, span + min(other.span, mask - span)
            start = low if term.op == Op.SUB and on_left else (low - other.span) & mask
        elif attempt >= 2:
            least, greatest = extremes(other.low, other.span, mask_of(other.width))
            value = greatest if on_left == (low != ZERO) else least
        found, start, room = preimage(path, term, on_left, value, start, room)
        state = max(state, min(found, 1))
        if found == FOUND and _can_reach(path.terms[index], start, room):
            push_task(path, integer(index), start, room)
            if value != other.value and Op.ULT <= term.op <= Op.SLE:
                _want(path, term.b if on_left else term.a, value)
            return FOUND
    return state


@kernel
def _choice(path: Record, term: Record, low: Word, span: Word) -> bool:
    test = path.terms[term.a]
    taken, other = (term.b, term.c) if test.value else (term.c, term.b)
    can_stay = path.terms[taken].span and _can_reach(path.terms[taken], low, span)
    can_turn = test.span and _can_reach(path.terms[other], low, span)
    ready = contains(low, span, path.terms[other].value, mask_of(term.width))
    if can_turn and (not can_stay or ready != chance(path, 3)):
        push_task(path, integer(other), low, span)
        return _want(path, term.a, test.value ^ ONE)
    push_task(path, integer(taken), low, span)
    return bool(can_stay)


@kernel
def _table(path: Record, term: Record, low: Word, span: Word) -> bool:
    """A key of the table, or a neighbour of one for the default."""
    key, mask = path.terms[term.a], mask_of(term.width)
    start = random_below(path, max(term.entries, 1)) if path.varied else 0
    path.work += term.entries
    for step in range(3 * term.entries):
        row = path.rows[term.argument + 1 + (start + step // 3) % term.entries]
        value = (row.key + word((0, 1, -1)[step % 3])) & mask_of(key.width)
        fits = contains(key.low, key.span, value, mask_of(key.width)) and not value & ~key.bits
        if fits and contains(low, span, path.rows[entry_of(path, term, value)].value, mask):
            return _want(path, term.a, value)
    return False


@kernel
def _second_operand(path: Record, term: Record, low: Word, span: Word, target: Word) -> bool:
    """A shift amount or a divisor, by trying the likely ones."""
    x, b = path.terms[term.a].value, path.terms[term.b]
    guesses = (x // max(target, ONE), x - target, x + ONE)
    for step in range(68):
        y = (word(step) if step <= 64 else guesses[step - 65]) & mask_of(b.width)
        fits = contains(b.low, b.span, y, mask_of(b.width))
        if fits and contains(low, span, evaluate(path, term, x, y, ZERO), mask_of(term.width)):
            return _want(path, term.b, y)
    return False


@kernel
def _product(path: Record, term: Record, target: Word, left: bool) -> bool:
    """Modulo the width, an odd factor can be divided out."""
    index, other = (term.a, term.b) if left else (term.b, term.a)
    factor = factor_of(term, path.terms[other].value)
    power = factor & (ZERO - factor)
    if not factor or target & (power - ONE):
        return term.op == Op.MUL and _want(path, other, ONE) and _want(path, index, target)
    lost = ~(mask_of(term.width) // power)
    return _want(
        path, index, (target // power * odd_inverse(factor // power)) & ~lost | path.terms[index].value & lost
    )


@kernel
def _floating(path: Record, term: Record, target: Word, left: bool) -> bool:
    op = term.op
    index, other = (term.a, term.b) if left else (term.b, term.a)
    width = path.terms[index].width
    result, y = as_float(target, term.width), as_float(path.terms[other].value, width)
    if op == Op.SITOF or op == Op.UITOF:
        rounded = np.ceil(result) if result > as_float(term.value, term.width) else np.floor(result)
        return abs(rounded) < 2.0**63 and _want(path, index, word(np.int64(rounded)))
    if op >= Op.FEQ:
        step = max(abs(y), 1.0) * 2.0 ** -(random_below(path, 20) if path.varied else 10)
        downwards = (left == (target != ZERO)) if op != Op.FEQ else chance(path, 2)
        x = y if op == Op.FEQ and target else y - step if downwards else y + step
        x = np.float64(np.nan) if term.a == term.b else x
    elif op == Op.FTOSI:
        x = np.float64(as_signed(target, term.width))
    elif op == Op.FADD:
        x = result - y
    elif op == Op.FSUB:
        x = result + y if left else y - result
    elif op == Op.FMUL:
        x = result / y
    elif op == Op.FDIV:
        x = result * y if left else y / result
    else:
        x = result * result if op == Op.FSQRT else result
    return _want(path, index, float_bits(x, width))


@kernel
def _invert(path: Record, term: Record, low: Word, span: Word) -> bool:
    op, a, b = term.op, path.terms[term.a], path.terms[term.b]
    if op == Op.ITE:
        return _choice(path, term, low, span)
    if op == Op.LOOKUP:
        return _table(path, term, low, span)
    left, target = prefers_left(path, a, b), pick_value(path, term, low, span)
    if op == Op.OR and not b.span and contains(low, span, target | b.value, mask_of(term.width)):
        target |= b.value
    if op == Op.AND or op == Op.OR or op == Op.XOR:
        return _bitwise(path, term, target, left)
    if op == Op.ADD and a.span and b.span and _sum(path, term, target):
        return True
    state = _by_range(path, term, low, span, left)
    if state == FOUND:
        return True
    if op == Op.MUL or (op == Op.SHL and left):
        return _product(path, term, target, left)
    if state != NO_RULE:
        return False
    if op == Op.CONCAT:
        return _want(path, term.a, target >> b.width) and _want(path, term.b, target)
    if op == Op.EXTRACT:
        return _want(
            path, term.a, a.value & ~(mask_of(term.width) << term.argument) | target << term.argument
        )
    if Op.UDIV <= op <= Op.ASHR:
        if not left:
            return _second_operand(path, term, low, span, target)
        if op == Op.UREM or op == Op.SREM:
            turns = op == Op.SREM and target and (target ^ a.value) & sign_bit(term.width)
            return _want(path, term.a, target if turns else a.value - term.value + target)
        return _want(path, term.a, target * factor_of(term, b.value))
    return (Op.FCAST <= op <= Op.FFLOOR or op >= Op.FADD) and _floating(path, term, target, left)


@kernel
def aim(path: Record, goal: Record, root: int, want: Word) -> bool:
    """Changes the input so that `root` should get that value. False if it met a dead end."""
    path.task_count = 0
    push_task(path, root, want, ZERO)
    for _ in range(MAX_TASKS):
        if not path.task_count:
            return True
        index, low, span = pop_task(path)
        term = path.terms[index]
        path.work += 4
        # A broken term of the prefix still shows its traced value.
        if index != root and contains(low, span, term.value, mask_of(term.width)):
            continue
        if is_enumerable(path, term):
            variable = integer(term.variable)
            values = both(values_giving(path, index, low, span), allowed_values(path, variable))
            if is_empty(values):
                return False
            assign(path, goal, variable, word(pick_member(path, values, integer(path.terms[variable].value))))
            continue
        reachable, low, span = reachable_part(path, term, low, span)
        if not reachable or term.op == Op.CONST:
            return False
        if term.op == Op.LENGTH:
            # A long input slows every later run, so it grows little more than it must.
            span = min(span, word(path.length + SPARE_GROWTH)) if low > term.traced else span
            assign(path, goal, index, pick_value(path, term, low, span))
        elif not _invert(path, term, low, span):
            return False
    return False
