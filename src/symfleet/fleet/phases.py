"""Where a rank's time goes."""

import time
from collections import Counter


class Phases:
    def __init__(self, counters: Counter[str]) -> None:
        self._counters = counters
        self._mark = time.perf_counter_ns()

    def charge(self, counter: str) -> None:
        """Add the time since the last call to a counter, so that the phases sum to the whole."""
        now = time.perf_counter_ns()
        self._counters[counter] += now - self._mark
        self._mark = now
