"""Selective symbolisation: which bytes of an input are worth a worker's attention."""

import bisect
import itertools
from collections import Counter, deque
from collections.abc import Iterable, Sequence

from symfleet.program import MAX_INPUT_BYTES

Span = tuple[int, int]
"""From the first offset up to the second."""

MARGIN = 32
PAID_OFFSETS = 5
DRY_EXPLORATIONS = 8
_REMEMBERED_OFFSETS = 16


class AdaptiveFocus:
    """The span of the latest offsets that have paid, with a margin that doubles while nothing does."""

    def __init__(self, counters: Counter[str]) -> None:
        self._counters = counters
        self._paid: deque[int] = deque(maxlen=_REMEMBERED_OFFSETS)
        self._margin = MARGIN
        self._dry = 0

    def observe(self, offsets: Iterable[int]) -> Span | None:
        """Takes the offsets that one exploration changed in its accepted finds."""
        if paid := list(dict.fromkeys(offsets)):
            self._paid.extend(offset for offset in paid if offset not in self._paid)
            self._margin, self._dry = MARGIN, 0
        if len(self._paid) < PAID_OFFSETS or self._margin >= MAX_INPUT_BYTES:
            return None
        self._dry += not paid
        if self._dry == DRY_EXPLORATIONS:
            self._margin, self._dry = 2 * self._margin, 0
            self._counters["focus.widened"] += 1
        return max(0, min(self._paid) - self._margin), min(
            max(self._paid) + 1 + self._margin, MAX_INPUT_BYTES
        )


def within(span: Span, allowed: range) -> Span:
    start, stop = (min(max(offset, allowed.start), allowed.stop) for offset in span)
    return start, max(start, stop)


def partition(weights: Sequence[int], parts: int, allowed: range) -> list[Span]:
    """At most so many spans that cover the allowed bytes, of about equal weight or, without any, width."""
    if not (weights := weights[allowed.start : allowed.stop]):
        return []
    totals = list(itertools.accumulate(weights if any(weights) else [1] * len(weights)))
    cuts = {bisect.bisect_left(totals, totals[-1] * part / parts) + 1 for part in range(1, parts)}
    return list(itertools.pairwise(allowed.start + cut for cut in sorted({0, *cuts, len(weights)})))
