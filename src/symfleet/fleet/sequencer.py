"""Puts numbered messages back in order, and drops their duplicates."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Sequencer(Generic[T]):
    def __init__(self) -> None:
        self._next = 1
        self._early: dict[int, T] = {}

    def put(self, number: int, item: T) -> list[T]:
        """Returns the items that are now due."""
        if number >= self._next:
            self._early[number] = item
        due = []
        while self._next in self._early:
            due.append(self._early.pop(self._next))
            self._next += 1
        return due
