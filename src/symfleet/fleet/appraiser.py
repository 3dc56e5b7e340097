"""What a worker tells the scheduler about an input that it has just run."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.hints import hints_between, hints_text
from symfleet.corpus.records import Traits
from symfleet.directed.compass import Compass


class Appraiser:
    def __init__(
        self,
        compass: Compass | None,
        observe: Callable[[bytes], NDArray[np.uint8]],
        *,
        hints: bool,
        offsets: bool,
    ) -> None:
        """`observe` gives the engine's hit counts for an input, which a compass needs."""
        self._compass = compass
        self._observe = observe
        self._hints = hints
        self._offsets = offsets
        self._inputs_by_edge: NDArray[np.int32] | None = None

    def traits(self, data: bytes, counts: NDArray[np.uint8]) -> Traits:
        """Rarity sums, over the input's edges, one over the number of this worker's inputs that have them."""
        if self._inputs_by_edge is None:
            self._inputs_by_edge = np.zeros(len(counts), np.int32)
        edges = counts.astype(np.bool_).nonzero()[0]
        self._inputs_by_edge[edges] += 1
        rarity = round(float((1 / self._inputs_by_edge[edges]).sum()), 2)
        hits = int(counts[edges].sum())
        if self._compass is None:
            return Traits(len(data), rarity, hits)
        approach = self._compass.measure(self._observe(data))
        reached = tuple(itertools.compress(self._compass.targets, approach.reached))
        distance = approach.distance if approach.distance < math.inf else None
        return Traits(len(data), rarity, hits, distance, reached)

    def changes(self, parent: bytes, data: bytes) -> tuple[str | None, list[int]]:
        """The text of the `.hints` file and the changed offsets, as far as the campaign wants them."""
        hints = hints_between(parent, data) if self._hints or self._offsets else []
        return hints_text(hints) if self._hints else None, [hint.offset for hint in hints if self._offsets]
