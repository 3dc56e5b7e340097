"""A grow-only set with versions, so that a copy is brought up to date by what it lacks."""

from collections.abc import Iterable

import msgspec

HISTORY = 1 << 16


class Delta(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """The keys that take a copy from version `since` to `version`. From version 0 it is a full snapshot."""

    since: int
    version: int
    keys: list[int]


class KeySet:
    """Its version is its size. It remembers the order of at least the last `history` keys."""

    def __init__(self, history: int = HISTORY) -> None:
        self.keys: set[int] = set()
        self._history = history
        self._recent: list[int] = []

    @property
    def version(self) -> int:
        return len(self.keys)

    def add(self, keys: Iterable[int]) -> list[int]:
        """Returns those that were new."""
        new = list(set(keys) - self.keys)
        self.keys.update(new)
        self._recent += new
        if len(self._recent) > 2 * self._history:
            del self._recent[: -self._history]
        return new

    def delta(self, since: int) -> Delta | None:
        behind = len(self.keys) - since
        if not behind:
            return None
        if behind > len(self._recent):
            return Delta(0, self.version, list(self.keys))
        return Delta(since, self.version, self._recent[-behind:])
