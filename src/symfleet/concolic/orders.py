"""What to do with one input, beyond the campaign's settings. Importing this does not import Numba."""

import enum
from typing import Any

import msgspec

from symfleet.concolic.settings import Strategy


class Action(enum.IntEnum):
    USUAL = 0
    """Solve the branch if the branch map lacks it."""
    SOLVE = enum.auto()
    """Solve it whatever the map says."""
    SAMPLE = enum.auto()
    """Solve it, and sample further inputs that take it."""
    SKIP = enum.auto()


class Order(msgspec.Struct, frozen=True, omit_defaults=True):
    """A branch is named by one of its sides: the index of that side in the hit counts."""

    focus: tuple[int, int] | None = None
    """Only the bytes from the first offset up to the second are symbolic."""
    target: int | None = None
    """Solve for this side, and skip all that have no action."""
    actions: tuple[tuple[int, Action], ...] = ()
    strategy: Strategy | None = None
    overrides: tuple[tuple[str, Any], ...] = ()
    """Engine settings for this input alone."""
    continuation: bytes = b""
    """From `Exploration.continuation`: solve just what that visit left. Any worker can."""
