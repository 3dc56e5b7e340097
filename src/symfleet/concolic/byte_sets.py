"""Exact answers about single bytes, as sets of 256 bits.

Most of a parser's branches test one byte. The set of values that passes such a test is found by trying them
all, and is kept across runs under the shape of the test.
"""

from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from symfleet.concolic.cones import gather_cone
from symfleet.concolic.evaluator import evaluate
from symfleet.concolic.jit import ALL, ONE, ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.loader import is_enumerable
from symfleet.concolic.operators import Op
from symfleet.concolic.ranges import contains
from symfleet.concolic.words import mask_of, mix
from symfleet.concolic.workspace import MAX_SMALL_CONE, random_below

ByteSet = tuple[Word, Word, Word, Word]


@kernel
def values_giving(path: Record, index: int, low: Word, span: Word) -> ByteSet:
    """The values of an enumerable term's byte that put the term in a range."""
    terms, cone = path.terms, path.small_cone
    root = terms[index]
    key = mix(mix(root.shape, low), span)
    known = path.byte_sets[key % word(len(path.byte_sets))]
    members = known.members
    if known.key != key:
        known.key = key
        path.visit += 1
        count = gather_cone(path, index, cone, 0, MAX_SMALL_CONE, True)
        path.work += 256 * count
        members[0] = members[1] = members[2] = members[3] = ZERO
        for value in range(256):
            for place in range(count):
                term = terms[cone[place]]
                if term.op < Op.ZEXT:
                    term.probe = word(value) if term.op == Op.INPUT else term.traced
                else:
                    term.probe = evaluate(
                        path, term, terms[term.a].probe, terms[term.b].probe, terms[term.c].probe
                    )
            members[value >> 6] |= word(contains(low, span, root.probe, mask_of(root.width))) << (value & 63)
    return members[0], members[1], members[2], members[3]


@kernel
def sought_values(path: Record, index: int, want: Word) -> tuple[bool, ByteSet]:
    """Whether just one value of one byte gives the term that value, or a letter's two cases; and which."""
    if not is_enumerable(path, path.terms[index]):
        return False, (ZERO, ZERO, ZERO, ZERO)
    values, count = values_giving(path, index, want, ZERO), 0
    for bits in values:
        rest = bits & (bits - ONE)
        count += (bits != ZERO) + (rest != ZERO) + (rest & (rest - ONE) != ZERO)
    return 1 <= count <= 2, values


@kernel
def both(one: ByteSet, two: ByteSet) -> ByteSet:
    return one[0] & two[0], one[1] & two[1], one[2] & two[2], one[3] & two[3]


@kernel
def is_empty(values: ByteSet) -> bool:
    return not values[0] | values[1] | values[2] | values[3]


@kernel
def allowed_values(path: Record, variable: int) -> ByteSet:
    """The values that the prefix allows a byte, as far as that can be told from the byte alone."""
    term = path.terms[variable]
    byte = path.bytes[term.entries]
    allowed = byte.allowed
    while byte.pending_event < path.position:
        event = path.events[byte.pending_event]
        passing = values_giving(path, event.term, path.terms[event.term].traced, ZERO)
        for quarter in range(4):
            allowed[quarter] &= passing[quarter]
        byte.pending_event = event.next_on_byte
    values = allowed[0], allowed[1], allowed[2], allowed[3]
    return (
        values if term.span == word(255) else both(values, values_giving(path, variable, term.low, term.span))
    )


@kernel
def next_member(values: ByteSet, start: int) -> int:
    """The first member from `start` on, going round. The set is not empty."""
    quarter = start >> 6
    bits = values[quarter] & (ALL << (start & 63))
    while not bits:
        quarter = (quarter + 1) & 3
        bits = values[quarter]
    return 64 * quarter + integer(trailing_zeros(bits))


@kernel
def last_member(values: ByteSet) -> int:
    quarter = 3
    while not values[quarter]:
        quarter -= 1
    return 64 * quarter + 63 - integer(leading_zeros(values[quarter]))


@kernel
def pick_member(path: Record, values: ByteSet, current: int) -> int:
    """The next value above the current one tends to be of its kind, a letter for a letter."""
    if not path.varied:
        return next_member(values, current)
    for _ in range(4):
        value = random_below(path, 256)
        if values[value >> 6] >> (value & 63) & ONE:
            return value
    return next_member(values, value)
