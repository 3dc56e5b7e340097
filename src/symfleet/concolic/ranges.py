"""Ranges that may wrap around: `span + 1` values from `low` on, modulo the width.

One such range can say "not 5" or "between -3 and 3", and adding a constant to it loses nothing.
"""

from symfleet.concolic.jit import ONE, ZERO, Record, Word, kernel, word
from symfleet.concolic.operators import Op
from symfleet.concolic.words import mask_of, sign_bit

NO_RULE, EMPTY, FOUND = range(3)


@kernel
def contains(low: Word, span: Word, value: Word, mask: Word) -> bool:
    return bool((value - low) & mask <= span)


@kernel
def overlap(low: Word, span: Word, other_low: Word, other_span: Word, mask: Word) -> tuple[bool, Word, Word]:
    """The part of the first range that begins where the second does, if there is one."""
    start = (other_low - low) & mask
    return start <= span, other_low, min(other_span, span - start)


@kernel
def intersect(
    low: Word, span: Word, other_low: Word, other_span: Word, mask: Word
) -> tuple[bool, Word, Word]:
    """Whether the ranges meet, and a range around where they do. They may meet at both ends."""
    if span == mask or other_span == mask:
        return (True, other_low, other_span) if span == mask else (True, low, span)
    one = overlap(low, span, other_low, other_span, mask)
    two = overlap(other_low, other_span, low, span, mask)
    if one[0] and two[0]:
        return (True, low, span) if span <= other_span else (True, other_low, other_span)
    return one if one[0] else two


@kernel
def extremes(low: Word, span: Word, mask: Word) -> tuple[Word, Word]:
    """The least and the greatest unsigned value."""
    return (low, low + span) if span <= mask - low else (ZERO, mask)


@kernel
def comparing(op: int, holds: bool, on_left: bool, other: Word, width: int) -> tuple[int, Word, Word]:
    """The values on one side of a comparison with `other` that make it hold, or fail."""
    mask = mask_of(width)
    if op == Op.EQ or op == Op.NE:
        return (FOUND, other, ZERO) if holds == (op == Op.EQ) else (FOUND, (other + ONE) & mask, mask - ONE)
    least = sign_bit(width) if op >= Op.SLT else ZERO
    rank = (other - least) & mask
    strict = word((op == Op.ULT or op == Op.SLT) == holds)
    if on_left == holds:
        return (FOUND, least, rank - strict) if rank >= strict else (EMPTY, ZERO, ZERO)
    return (
        (FOUND, (other + strict) & mask, mask - rank - strict)
        if mask - rank >= strict
        else (EMPTY, ZERO, ZERO)
    )


@kernel
def factor_of(term: Record, other: Word) -> Word:
    """What a product, a quotient or a shift multiplies or divides by."""
    if term.op == Op.SHL or term.op == Op.LSHR or term.op == Op.ASHR:
        return ONE << other if other < word(term.width) else ZERO
    return other


@kernel
def preimage(
    path: Record, term: Record, on_left: bool, other: Word, low: Word, span: Word
) -> tuple[int, Word, Word]:
    """The values of one operand that put the term in a range, while the other operand is `other`.

    Where there is a rule, it is exact within the operand's known range.
    """
    op, mask = term.op, mask_of(term.width)
    operand = path.terms[term.a if on_left else term.b]
    operand_mask = mask_of(operand.width)
    if Op.EQ <= op <= Op.SLE and not span:
        return comparing(op, low != ZERO, on_left, other, operand.width)
    if op == Op.ADD:
        return FOUND, (low - other) & mask, span
    if op == Op.SUB:
        return FOUND, (low + other if on_left else other - low - span) & mask, span
    if op == Op.XOR and (not span or other == mask):
        return FOUND, (low + span) & mask ^ other, span
    if op == Op.ZEXT or op == Op.SEXT:
        first = (ZERO - sign_bit(operand.width)) & mask if op == Op.SEXT else ZERO
        one, two = (
            overlap(low, span, first, operand_mask, mask),
            overlap(first, operand_mask, low, span, mask),
        )
        if one[0] and two[0] and low != first:
            # What the range leaves out lies inside the operand's values.
            return FOUND, low & operand_mask, span & operand_mask if span < mask else operand_mask
        meets, low, span = one if one[0] else two
        return FOUND if meets else EMPTY, low & operand_mask, span
    if span > mask - low:
        return NO_RULE, ZERO, ZERO
    high, factor = low + span, factor_of(term, other)
    greatest = extremes(operand.low, operand.span, operand_mask)[1]
    if (op == Op.MUL or (op == Op.SHL and on_left)) and factor and greatest <= mask // factor:
        first = low // factor + word(low % factor != ZERO)
        return (FOUND, first, high // factor - first) if first <= high // factor else (EMPTY, ZERO, ZERO)
    divides = (op == Op.UDIV or op == Op.LSHR) and on_left
    if op == Op.EXTRACT and greatest >> term.argument <= mask:
        divides, factor = True, ONE << term.argument
    if divides and factor:
        if low > operand_mask // factor:
            return EMPTY, ZERO, ZERO
        last = operand_mask if high >= operand_mask // factor else high * factor + (factor - ONE)
        return FOUND, low * factor, last - low * factor
    return NO_RULE, ZERO, ZERO


@kernel
def _compared(term: Record, a: Record, b: Record) -> tuple[Word, Word]:
    """A comparison can only change if some values of its operands give the other result."""
    mask, holds = mask_of(a.width), not term.traced
    if term.op == Op.EQ or term.op == Op.NE:
        possible = holds != (term.op == Op.EQ) or intersect(a.low, a.span, b.low, b.span, mask)[0]
        possible &= holds != (term.op == Op.EQ) or b.span != ZERO or not b.traced & ~a.bits
    else:
        shift = sign_bit(a.width) if term.op >= Op.SLT else ZERO
        least, greatest = extremes((b.low - shift) & mask, b.span, mask)
        state, low, span = comparing(
            term.op, holds, True, ((greatest if holds else least) + shift) & mask, a.width
        )
        possible = state == FOUND and intersect(a.low, a.span, low, span, mask)[0]
    return (ZERO, ONE) if possible else (term.traced, ZERO)


@kernel
def image(path: Record, term: Record) -> tuple[Word, Word]:
    """A range that holds the term's values, given the ranges of its operands."""
    op, mask = term.op, mask_of(term.width)
    a, b, c = path.terms[term.a], path.terms[term.b], path.terms[term.c]
    if not a.span | b.span | c.span:
        return term.traced, ZERO
    if Op.EQ <= op <= Op.SLE:
        return _compared(term, a, b)
    if (op == Op.ADD or op == Op.SUB) and a.span <= mask - b.span:
        return (a.low + b.low if op == Op.ADD else a.low - b.low - b.span) & mask, a.span + b.span
    if op == Op.SEXT:
        half = sign_bit(a.width)
        least, greatest = extremes(a.low ^ half, a.span, mask_of(a.width))
        return (least - half) & mask, greatest - least
    if op == Op.ITE and not a.span:
        return (b.low, b.span) if a.traced else (c.low, c.span)
    a_low, a_high = extremes(a.low, a.span, mask_of(a.width))
    b_low, b_high = extremes(b.low, b.span, mask_of(b.width))
    low, high = ZERO, mask
    if op == Op.ZEXT:
        low, high = a_low, a_high
    elif op == Op.CONCAT:
        low, high = a_low << b.width | b_low, a_high << b.width | b_high
    elif op == Op.EXTRACT and a_high >> term.argument <= mask:
        low, high = a_low >> term.argument, a_high >> term.argument
    elif op == Op.AND:
        high = min(a_high, b_high)
    elif op == Op.OR or op == Op.XOR:
        high = a_high + b_high if a_high <= mask - b_high else mask
        low = a_low + b_low if not a.bits & b.bits else max(a_low, b_low) if op == Op.OR else ZERO
    elif op == Op.UREM:
        high = min(a_high, b_high - ONE) if b_low else a_high
    elif op == Op.ITE:
        c_low, c_high = extremes(c.low, c.span, mask)
        low, high = min(b_low, c_low), max(b_high, c_high)
    elif factor_of(term, b_low) and factor_of(term, b_high):
        least, greatest = factor_of(term, b_low), factor_of(term, b_high)
        if (op == Op.MUL or op == Op.SHL) and a_high <= mask // greatest:
            low, high = a_low * least, a_high * greatest
        elif op == Op.UDIV or op == Op.LSHR:
            low, high = a_low // greatest, a_high // least
    return low, high - low
