"""The facts that a campaign's journal holds. Replayed in order, they give back the master's state."""

import enum

import msgspec

from symfleet.corpus.names import Kind
from symfleet.program import Outcome


class Novelty(enum.IntEnum):
    """What an input added to the coverage map, the best first."""

    EDGES = 0
    COUNTS = 1
    NOTHING = 2


class Traits(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What a scheduler may want to know of an input."""

    size: int = 0
    rarity: float = 0.0
    """The higher, the fewer other inputs have its edges."""
    hits: int = 0
    """The sum of its hit counts, which says how long its run is without the noise of a clock."""
    distance: float | None = None
    """In directed mode, how near its run came to a target, if it was on the way to one."""
    reached: tuple[str, ...] = ()


class _Record(msgspec.Struct, frozen=True, tag=str.lower, omit_defaults=True, gc=False):
    digest: str


class Imported(_Record, frozen=True):
    """A seed or an AFL++ find is in the store."""

    source: str
    name: str
    concolic: bool = False
    """Whether it descends from one of the engine's finds."""


class Surveyed(_Record, frozen=True):
    """An imported input has been run for its coverage."""

    outcome: Outcome
    run_seconds: float
    features: list[int]
    traits: Traits = Traits()
    seconds: float = 0.0


class Kept(_Record, frozen=True):
    """A candidate is in the store, and belongs in the folder `kind` under `name`."""

    kind: Kind
    name: str
    depth: int
    features: list[int]
    traits: Traits = Traits()
    seconds: float = 0.0
    hints: str | None = None
    offsets: list[int] = []
    """Of the solved bytes, if some feature wants them."""


class Explored(_Record, frozen=True):
    """All that came of a work item is in the journal before this."""

    effort: int
    branches: list[int]
    order: bytes = b""
    """The item's order, encoded, if it had one."""
    rest: list[bytes] = []
    """Orders for what it left to further items."""


Record = Imported | Surveyed | Kept | Explored
SEED_SOURCE = "seed"
