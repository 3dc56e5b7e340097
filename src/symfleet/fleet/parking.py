"""Adaptive parking: how many of a hybrid's workers earn their cores.

Each side's yield is its recent new edges per core second. Both start from a small prior, which is what
brings a parked worker back for another try: as the engine's recent seconds fade, its estimate rises.
"""

from typing import NamedTuple

PERIOD = 1.0
_MEMORY = 0.75
"""The weight that one period leaves to all those before it."""
_PRIOR_EDGES = 0.25
_PARK_BELOW = 0.5
"""The engine keeps its cores down to this share of AFL++'s yield, since it finds what AFL++ would not."""


class Reading(NamedTuple):
    """Running totals."""

    now: float
    engine_edges: int
    engine_seconds: float
    afl_edges: int


class Parking:
    def __init__(self, workers: int, afl_instances: int) -> None:
        self.active = workers
        self._workers = workers
        self._afl_instances = afl_instances
        self._step = max(1, workers // 8)
        self._last: Reading | None = None
        self._recent = (0.0, 0.0, 0.0, 0.0)

    def is_due(self, now: float) -> bool:
        return self._last is None or now - self._last.now >= PERIOD

    def decide(self, reading: Reading, *, work_waits: bool) -> int:
        """Returns the number of workers to keep active."""
        last, self._last = self._last, reading
        if last is None:
            return self.active
        elapsed, engine_edges, busy, afl_edges = (new - old for new, old in zip(reading, last, strict=True))
        afl_seconds = elapsed * (self._afl_instances + self._workers - self.active)
        advantage = self._advantage(engine_edges, busy, afl_edges, afl_seconds)
        starved = not work_waits and busy < elapsed * (self.active - self._step / 2)
        if starved or advantage < _PARK_BELOW:
            self.active = max(0, self.active - self._step)
        elif work_waits and advantage >= 1:
            self.active = min(self._workers, self.active + self._step)
        return self.active

    def _advantage(self, *period: float) -> float:
        """The engine's yield over AFL++'s."""
        engine_edges, engine_seconds, afl_edges, afl_seconds = (
            old * _MEMORY + new for old, new in zip(self._recent, period, strict=True)
        )
        self._recent = (engine_edges, engine_seconds, afl_edges, afl_seconds)
        engine_yield = (engine_edges + _PRIOR_EDGES) / max(engine_seconds, 1e-3)
        return engine_yield * afl_seconds / (afl_edges + _PRIOR_EDGES)
