"""How often each value was seen at each place, as an array. A place is a site with its operand's width.

A place with too many values is saturated. It keeps a single row, whose count is 0.
"""

import numpy as np
from numpy.typing import NDArray

from symfleet.value_domains.feedback import MAX_SITES, MAX_VALUES

SIGHTING = np.dtype([("site", "<u4"), ("bits", "u1"), ("value", "<u8"), ("count", "<u4")])
Sightings = NDArray[np.void]


def _changes(column: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """True at the start of each run of equal entries."""
    starts = np.ones(len(column), bool)
    np.not_equal(column[1:], column[:-1], out=starts[1:])
    return starts


def _places(rows: Sightings) -> NDArray[np.uint64]:
    return np.asarray(rows["site"].astype(np.uint64) << np.uint64(8) | rows["bits"])


def place_starts(rows: Sightings) -> NDArray[np.intp]:
    """The first row of each place, in rows that have been merged."""
    return np.flatnonzero(_changes(_places(rows)))


def merged(rows: Sightings) -> Sightings:
    """One row for each place and value, in order. This serves one run and a whole window alike."""
    if not len(rows):
        return rows
    places, values = _places(rows), rows["value"]
    order = np.lexsort((values, places))
    firsts = np.flatnonzero(_changes(places[order]) | _changes(values[order]))
    counts, rows = rows["count"][order], rows.take(order[firsts])
    rows["count"] = np.add.reduceat(counts, firsts) * (np.minimum.reduceat(counts, firsts) > 0)

    starts = place_starts(rows)
    sizes = np.diff(starts, append=len(rows))
    saturated = (sizes > MAX_VALUES) | (np.minimum.reduceat(rows["count"], starts) == 0)
    kept = np.repeat(~saturated, sizes)
    rows["value"] *= kept
    rows["count"] *= kept
    kept[starts] = True
    return rows.compress(kept)


def within_limit(rows: Sightings) -> tuple[Sightings, int | None]:
    """The first places of merged rows, and the lowest site that was left out, if any was."""
    starts = place_starts(rows)
    if len(starts) <= MAX_SITES:
        return rows, None
    return rows[: starts[MAX_SITES]], int(rows["site"][starts[MAX_SITES]])
