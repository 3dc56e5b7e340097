"""A plugin for features.py: a scheduler that makes a work item of each kind for every new input."""

from collections.abc import Iterator
from pathlib import Path

from symfleet.concolic.orders import Action, Order
from symfleet.directed.distance import make_compass
from symfleet.fleet.schedulers import Fifo, Seed


class EveryOrder(Fifo):
    name = "every_order"

    def __init__(self) -> None:
        [route] = make_compass(Path("results/bin/libarchive.symcc"), ["rar5_read_header"]).routes
        self._sides: list[int] = route.slots[:16].tolist()

    def orders(self, seed: Seed, effort: int) -> Iterator[Order]:
        if effort == 0:
            yield Order(target=self._sides[seed.arrival % len(self._sides)])
            yield Order(actions=tuple((side, Action.SAMPLE) for side in self._sides))
            yield Order(focus=(0, 64), strategy="diverse", overrides=(("strings", False),))


SCHEDULERS = [EveryOrder]
