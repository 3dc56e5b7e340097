"""The `learned` strategy: picks whichever strategy has lately found most for its time."""

import random
from typing import get_args

from symfleet.concolic.settings import Strategy

MEMORY = 0.98
"""The weight that one reward leaves to all those before it."""
PRIOR_SECONDS = 0.01


class Portfolio:
    """Thompson sampling: finds are taken to arrive at a rate whose posterior is a gamma distribution."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._record: dict[Strategy, tuple[float, float]] = dict.fromkeys(get_args(Strategy), (0.0, 0.0))

    def choose(self) -> Strategy:
        def sampled_rate(strategy: Strategy) -> float:
            finds, seconds = self._record[strategy]
            return self._random.gammavariate(1 + finds, 1 / (PRIOR_SECONDS + seconds))

        return max(self._record, key=sampled_rate)

    def reward(self, strategy: Strategy, finds: int, seconds: float) -> None:
        for each, (old_finds, old_seconds) in self._record.items():
            won = each == strategy
            self._record[each] = (MEMORY * old_finds + won * finds, MEMORY * old_seconds + won * seconds)
