"""The comparisons on a path: the values that they saw, and the values that would turn them."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.layout import EventKind
from symfleet.concolic.operators import Op
from symfleet.value_domains.sightings import SIGHTING, Sightings, merged

# The trace writes `x > y` as `y < x`. With the subject on either side, these six are the ten comparisons.
_TESTS = {
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.ULT: operator.lt,
    Op.ULE: operator.le,
    Op.SLT: operator.lt,
    Op.SLE: operator.le,
}


class Comparisons(NamedTuple):
    """Columns, with an entry for each event that is a comparison."""

    event: NDArray[np.intp]
    """Its index among the events that were given."""
    test: NDArray[Any]
    negated: NDArray[np.bool_]
    """Whether the event's condition is the opposite of the term `test`."""
    subject: NDArray[Any]
    """The operand that depends on the input, or the left one if both do."""


def find_comparisons(terms: NDArray[np.void], events: NDArray[np.void]) -> Comparisons:
    op, a, b, variable = terms["op"], terms["a"], terms["b"], terms["variable"]
    roots, kinds = events["term"], events["kind"]
    # The runtime folds an exclusive or with 0 away, so one with a constant bit is a negation.
    negated = (op[roots] == Op.XOR.value) & (op[b[roots]] == Op.CONST.value)
    tests = np.where(negated, a[roots], roots)
    ops = op[tests]
    found = np.flatnonzero(
        ((kinds == EventKind.BRANCH.value) | (kinds == EventKind.SELECT.value))
        & (ops >= Op.EQ.value)
        & (ops <= Op.SLE.value)
        & (variable[tests] != 0)
    )
    tests = tests[found]
    left = a[tests]
    return Comparisons(found, tests, negated[found], np.where(variable[left] != 0, left, b[tests]))


def profile(terms: NDArray[np.void], events: NDArray[np.void]) -> Sightings:
    comparisons = find_comparisons(terms, events)
    rows = np.empty(len(comparisons.event), SIGHTING)
    rows["site"], rows["count"] = events["site"][comparisons.event], 1
    rows["bits"], rows["value"] = terms["width"][comparisons.subject], terms["traced"][comparisons.subject]
    return merged(rows)


def prefilter(
    values: Iterable[int], bits: int, op: Op, other: int, on_left: bool, outcome: bool
) -> list[int]:
    """The values that give this outcome when they are compared with `other`."""
    # Flipping the sign bit turns the signed order into the unsigned one.
    flip, test = 1 << bits - 1 if op in (Op.SLT, Op.SLE) else 0, _TESTS[op]
    other ^= flip
    return [
        value
        for value in values
        if (test(value ^ flip, other) if on_left else test(other, value ^ flip)) == outcome
    ]
