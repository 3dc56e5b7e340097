"""A worker's copy of the coverage map, laid out so that a run is judged in a few array operations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from symfleet.coverage.features import BUCKET_BITS, EDGE_BITS, OUTCOME_PLANES, edges_of, feature
from symfleet.program import Outcome

_BUCKET_STARTS = (1, 2, 3, 4, 8, 16, 32, 128)
"""The least hit count of each of AFL++'s buckets."""
_BUCKET = np.searchsorted(_BUCKET_STARTS, np.arange(256), side="right") - 1
_BIT = (1 << _BUCKET.clip(0)).astype(np.uint8)


class Bitmap:
    def __init__(self, size: int) -> None:
        self._unseen = np.full((len(OUTCOME_PLANES), size), 0xFF, np.uint8)
        self._planes = {outcome: self._unseen[plane] for outcome, plane in OUTCOME_PLANES.items()}

    def clear(self) -> None:
        self._unseen.fill(0xFF)

    def merge(self, features: Sequence[int]) -> None:
        keys = np.array(features, np.int64)
        planes, edges = np.divmod(keys >> BUCKET_BITS, 1 << EDGE_BITS)
        bits = (1 << (keys & (1 << BUCKET_BITS) - 1)).astype(np.uint8)
        np.bitwise_and.at(self._unseen, (planes, edges), ~bits)

    def lacks_an_edge(self, features: Sequence[int]) -> bool:
        return bool((self._unseen[0].take(list(edges_of(features))) == 0xFF).any())

    def news(self, counts: NDArray[np.uint8], outcome: Outcome) -> list[int]:
        """The features of a run that this map lacks.

        As in AFL++, a crash or a hang is new by its edges alone. The first of each is always new.
        """
        unseen = self._planes[outcome]
        edges = counts.astype(np.bool_).nonzero()[0]
        if outcome is Outcome.OK:
            hits = counts.take(edges)
            fresh = _BIT.take(hits) & unseen.take(edges)
            if not np.count_nonzero(fresh):
                return []
            keys = (edges << BUCKET_BITS | _BUCKET.take(hits))[fresh != 0]
        else:
            edges = np.union1d(edges, [0])
            keys = edges[unseen.take(edges) & 1 != 0] << BUCKET_BITS | feature(outcome, 0)
        return keys.tolist()  # type: ignore[no-any-return]
