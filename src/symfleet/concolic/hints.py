"""Hints say which bytes the solver changed, so that a fuzzer can keep them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

MAX_HINTS = 64


class Hint(NamedTuple):
    offset: int
    old: int
    new: int


def hints_between(parent: bytes, child: bytes) -> list[Hint]:
    """Bytes that an insertion or a deletion only moved are no hints. A byte past the parent's end was 0."""
    old, new = np.frombuffer(parent, np.uint8), np.frombuffer(child, np.uint8)
    common = min(len(old), len(new))
    if len(old) != len(new):
        differs_from_end = old[len(old) - common :] != new[len(new) - common :]
        moved = int(differs_from_end[::-1].argmax()) if differs_from_end.any() else common
        new = new[: len(new) - moved]
    old = np.pad(old, (0, max(len(new) - len(old), 0)))[: len(new)]
    return [Hint(at, int(old[at]), int(new[at])) for at in np.flatnonzero(old != new)[:MAX_HINTS].tolist()]


def hints_text(hints: Iterable[Hint]) -> str:
    return "".join(f"{offset}:{old:02x}:{new:02x}\n" for offset, old, new in hints)
