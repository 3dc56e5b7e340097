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


class _Record(msgspec.Struct, frozen=True, tag=str.lower, gc=False):
    digest: str


class Imported(_Record, frozen=True):
    """A seed or an AFL++ find is in the store."""

    source: str
    name: str


class Surveyed(_Record, frozen=True):
    """An imported input has been run for its coverage."""

    outcome: Outcome
    run_seconds: float
    features: list[int]


class Kept(_Record, frozen=True):
    """A candidate is in the store, and belongs in the folder `kind` under `name`."""

    kind: Kind
    name: str
    depth: int
    features: list[int]


class Explored(_Record, frozen=True):
    """All that came of a work item is in the journal before this."""

    effort: int
    branches: list[int]


Record = Imported | Surveyed | Kept | Explored
SEED_SOURCE = "seed"
