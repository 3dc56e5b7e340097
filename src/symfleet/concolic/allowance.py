"""A ration of time for a costly step: it may spend a share of what the cheap steps do."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Allowance:
    def __init__(self, most: float) -> None:
        """It starts with `most` seconds, and never saves up more."""
        self._most = self._left = most

    def earn(self, seconds: float) -> None:
        self._left = min(self._left + seconds, self._most)

    @contextmanager
    def spending(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._left -= time.monotonic() - started

    def __bool__(self) -> bool:
        return self._left > 0
