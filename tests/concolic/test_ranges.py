"""The range rules against brute force, at a width where that is possible."""

from hypothesis import given
from hypothesis import strategies as st
from numpy import uint64

from symfleet.concolic.operators import Op
from symfleet.concolic.ranges import FOUND, comparing, intersect

WIDTH, MASK = 5, 31
values = st.integers(0, MASK)


def members(low, span):
    return {(int(low) + step) & MASK for step in range(int(span) + 1)}


def signed(value):
    return value - 32 * (value > 15)


COMPARISONS = {
    Op.EQ: lambda x, y: x == y,
    Op.NE: lambda x, y: x != y,
    Op.ULT: lambda x, y: x < y,
    Op.ULE: lambda x, y: x <= y,
    Op.SLT: lambda x, y: signed(x) < signed(y),
    Op.SLE: lambda x, y: signed(x) <= signed(y),
}


@given(values, values, values, values)
def test_intersection_holds_every_common_value(low, span, other_low, other_span):
    common = members(low, span) & members(other_low, other_span)
    meets, *found = intersect(*map(uint64, (low, span, other_low, other_span, MASK)))
    assert meets == bool(common)
    assert not meets or (common <= members(*found) and found[1] <= min(span, other_span))


@given(st.sampled_from(list(COMPARISONS)), st.booleans(), st.booleans(), values)
def test_comparing_is_exact(op, holds, on_left, other):
    wanted = {x for x in range(32) if COMPARISONS[op](*((x, other) if on_left else (other, x))) == holds}
    state, *found = comparing(op.value, holds, on_left, uint64(other), WIDTH)
    assert wanted == (members(*found) if state == FOUND else set())
