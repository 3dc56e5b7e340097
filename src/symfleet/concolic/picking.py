"""Chooses among the values and the operands that would do."""

from symfleet.concolic.jit import ONE, ZERO, Record, Word, kernel, word
from symfleet.concolic.ranges import contains, overlap
from symfleet.concolic.words import mask_of, smear
from symfleet.concolic.workspace import random_below, random_word


@kernel
def chance(path: Record, one_in: int) -> bool:
    """Never, on a first attempt."""
    return bool(path.varied and not random_below(path, one_in))


@kernel
def reachable_part(path: Record, term: Record, low: Word, span: Word) -> tuple[bool, Word, Word]:
    """A stretch of the range that lies in the term's own range."""
    mask = mask_of(term.width)
    if term.span == mask:
        return True, low, span
    one, two = overlap(term.low, term.span, low, span, mask), overlap(low, span, term.low, term.span, mask)
    return two if not one[0] or (two[0] and chance(path, 2)) else one


@kernel
def pick_value(path: Record, term: Record, low: Word, span: Word) -> Word:
    """A value in the range, with no bit that the term cannot have if that can be helped.

    The end nearest to the current value changes the input least, and is where boundary faults lie.
    """
    mask = mask_of(term.width)
    inwards = ZERO
    if path.varied:
        inwards = random_word(path) >> random_below(path, 64) & smear(span) >> random_below(path, 8)
        inwards = inwards if inwards <= span else inwards >> 1
    from_low = ((low - term.value) & mask <= (term.value - low - span) & mask) != chance(path, 4)
    value = (low + inwards if from_low else low + span - inwards) & mask
    stray = smear(value & ~term.bits)
    if stray:
        above, below = ((value | stray | ~term.bits) + ONE) & term.bits, (value | stray) & term.bits
        for rounded in (above, below) if from_low else (below, above):
            if contains(low, span, rounded, mask):
                return rounded
    return word(value)


@kernel
def prefers_left(path: Record, a: Record, b: Record) -> bool:
    """Which operand to change. One that has not changed yet, so that a repair does not undo what broke it,
    and a stored checksum follows the computed one; then bytes before the length; then the simpler."""
    if not a.span or not b.span:
        return bool(a.span)
    if (a.value == a.traced) != (b.value == b.traced):
        return bool(a.value == a.traced) != chance(path, 8)
    if (a.variable == path.length_term) != (b.variable == path.length_term):
        return bool(b.variable == path.length_term) != chance(path, 3)
    return bool(a.size <= b.size) != chance(path, 2 if max(a.size, b.size) < 64 else 8)
