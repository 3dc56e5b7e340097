"""What the engine hands back. Importing this does not import Numba."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from symfleet.concolic.layout import HIT_MAP_SIZE as HIT_MAP_SIZE
from symfleet.program import Outcome

BRANCH_MAP_KEYS = 1 << 24
"""The keys of the branch map are below this number."""


class Candidate(NamedTuple):
    data: bytes
    exact: bool
    """Whether the evaluator has checked it against the path before its branch."""
    rung: str
    position: int = 0
    """The number of the event that it was solved for, in its parent's trace."""
    want: int = 0
    """The value that it should give that event's node."""


@dataclass(frozen=True)
class Exploration:
    outcome: Outcome
    """How the run on the explored input ended."""
    candidates: Iterable[Candidate]
    """Distinct inputs, built one at a time as they are read."""
    counters: Counter[str]
    """Counts and times that add up across inputs. Names are dotted; times end in `_ns`."""
    silence: str | None = None
    """Why the run gave nothing to solve, if it did not."""
    asked: Collection[int] = ()
    """A key for each goal that went down the ladder. Two workers with the same key did the same work."""
    continuation: bytes = b""
    """If branches were left for lack of time or room: an `Order` with this, on the same input, goes on."""
