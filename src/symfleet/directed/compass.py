"""Reads a run's distance to the targets from its hit counts. It is small, and can be pickled for workers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_COUNTER_VALUES = 256


class Witness(NamedTuple):
    """A site's slot. If another site shares it, the site's own count is also `inflow` less `other_ways`."""

    slot: int
    inflow: tuple[int, ...] = ()
    other_ways: tuple[int, ...] = ()

    def was_hit(self, counts: memoryview) -> bool:
        if not (counts[self.slot] and self.inflow):
            return bool(counts[self.slot])
        own = sum(counts[slot] for slot in self.inflow) - sum(counts[slot] for slot in self.other_ways)
        return own % _COUNTER_VALUES != 0


class Approach(NamedTuple):
    """How near one run came to each target."""

    distances: tuple[float, ...]
    """The fewest branches that were still to go the right way. Infinite if the run was on no way there."""
    reached: tuple[bool, ...]

    @property
    def distance(self) -> float:
        """One figure for all targets, which falls when any of theirs does, most of all the nearest one's."""
        closeness = sum(1 / (1 + each) for each in self.distances)
        return len(self.distances) / closeness - 1 if closeness else math.inf


@dataclass(frozen=True)
class Route:
    """The sites from which one target can be reached, the nearest first."""

    target: str
    slots: NDArray[np.int32]
    distances: NDArray[np.float32]
    shared: dict[int, Witness]
    """By their place in `slots`, the sites that need a second opinion."""
    arrivals: list[Witness]
    """The target was reached if one of these was hit."""

    def nearest(self, hits: NDArray[np.uint8]) -> float:
        for place in np.flatnonzero(hits.take(self.slots)):
            if place not in self.shared or self.shared[int(place)].was_hit(hits.data):
                return float(self.distances[place])
        return math.inf


@dataclass(frozen=True)
class Compass:
    routes: tuple[Route, ...]

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(route.target for route in self.routes)

    def measure(self, hits: NDArray[np.uint8]) -> Approach:
        """`hits` are the raw counts that `Engine.observe` returns."""
        reached = tuple(any(each.was_hit(hits.data) for each in route.arrivals) for route in self.routes)
        distances = (
            0.0 if there else route.nearest(hits) for route, there in zip(self.routes, reached, strict=True)
        )
        return Approach(tuple(distances), reached)
