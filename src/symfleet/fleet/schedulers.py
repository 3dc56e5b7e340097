"""Seed scheduling: which input goes first among those that wait at one effort."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from symfleet.concolic.orders import Order
from symfleet.corpus.records import Novelty, Traits
from symfleet.errors import SymfleetError
from symfleet.plugins import plugged_in


@dataclass(slots=True)
class Seed:
    """What is known of an input that is worth exploring."""

    digest: str
    arrival: int
    """Its number among all inputs."""
    novelty: Novelty
    generation: int
    """0 for a seed or an AFL++ find, and otherwise one more than its parent's."""
    concolic: bool
    """Whether the engine made it, or one of its ancestors in AFL++'s queue."""
    traits: Traits
    finds: int = 0
    seconds: float = 0.0
    """With `finds`: the yield and the cost of its last exploration or, before the first, of its parent's."""
    new_edges: int = 0
    new_counts: int = 0
    """With `new_edges`: what it added to the coverage map when it came."""
    effort: int = 0
    """The first that it has not had."""
    unfinished: set[tuple[int, bytes]] = field(default_factory=set)
    """The effort and the encoded order of each continuation that is not yet done."""


class Scheduler(Protocol):
    name: str

    def rank(self, seed: Seed, effort: int) -> float:
        """The highest goes first. It is asked once for each effort, when the work is queued."""

    def orders(self, seed: Seed, effort: int) -> Iterable[Order]:
        """Further work items on this input, beside the usual one."""
        return ()


class Fifo(Scheduler):
    name = "fifo"

    def rank(self, seed: Seed, effort: int) -> float:
        return -seed.arrival


class Payoff(Scheduler):
    """New code brings new branches to flip, so what an input added predicts what a visit will."""

    name = "payoff"

    def rank(self, seed: Seed, effort: int) -> float:
        traits = seed.traits
        expected_seconds = 3e-3 + 2e-6 * traits.size + 3e-7 * traits.hits
        return (seed.new_edges + 0.1 * (seed.new_counts + traits.rarity)) / expected_seconds


class Score(Scheduler):
    name = "score"

    def rank(self, seed: Seed, effort: int) -> float:
        return (
            100 * (seed.novelty is Novelty.EDGES)
            + 20 * seed.concolic
            # Ranks are fixed once given, so an input ages by the rise of those that come after it.
            + 0.5 * seed.arrival
            - min(30, 10 * math.log2(max(1, seed.traits.size / 10_240)))
            + min(30, 6 * math.log2(1 + seed.traits.rarity))
            + min(30, 10 * math.log2(1 + seed.finds))
            - min(30, 5 * math.log2(1 + seed.seconds / 0.01))
        )


def scheduler_named(name: str, plugins: Iterable[str]) -> Scheduler:
    known: dict[str, Scheduler] = {each.name: each for each in (Fifo(), Payoff(), Score())}
    # A plugin may import Numba, so a master loads it only if it must.
    if name not in known:
        known |= {each.name: each for each in plugged_in("SCHEDULERS", plugins)}
    if name not in known:
        raise SymfleetError(f"scheduler cannot be {name!r}: it takes {', '.join(known)}")
    return known[name]
