"""From inputs to work items, each with its priority."""

import math
from collections import Counter
from collections.abc import Iterable

import msgspec

from symfleet.concolic.orders import Order
from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.records import Novelty
from symfleet.fleet.protocol import Item, Report, Task
from symfleet.fleet.schedulers import Scheduler, Seed
from symfleet.fleet.settings import FleetSettings


class Planner:
    def __init__(self, settings: FleetSettings, scheduler: Scheduler, counters: Counter[str]) -> None:
        self._settings = settings
        self._scheduler = scheduler
        self._counters = counters

    def begin(self, seed: Seed) -> list[Item]:
        """The work on a new input, or on one that an earlier epoch left."""
        if 0 < self._settings.max_depth <= seed.generation:
            self._counters["scheduler.beyond_max_depth"] += 1
            return []
        self._counters["scheduler.concolic_ancestry"] += seed.concolic and not seed.generation
        unfinished = (
            Task(seed.digest, effort, 0, msgspec.msgpack.decode(order, type=Order))
            for effort, order in sorted(seed.unfinished)
        )
        items = self._items(seed, unfinished) + self._at_effort(seed, seed.effort)
        if items and seed.novelty is not Novelty.NOTHING:
            items[-1] = msgspec.structs.replace(items[-1], progress=True)
        return items

    def after(self, report: Report, seed: Seed) -> list[Item]:
        """What a task left over, and its input at the next effort."""
        task = report.task
        items = []
        if rest := report.findings.rest:
            items = self._items(seed, (Task(task.digest, task.effort, task.visit, order) for order in rest))
        if task.order is None and task.effort < MAX_EFFORT:
            items += self._at_effort(seed, task.effort + 1)
        return items

    def _at_effort(self, seed: Seed, effort: int) -> list[Item]:
        """An AFL++ find that adds nothing to the coverage is explored at effort 0 alone."""
        if effort and seed.novelty is Novelty.NOTHING:
            return []
        if effort > MAX_EFFORT:
            return self._items(seed, [Task(seed.digest, MAX_EFFORT, 1)])
        # A plugin's scheduler need not have this method.
        orders = list(dict.fromkeys(getattr(self._scheduler, "orders", lambda *_: ())(seed, effort)))
        self._counters[f"scheduler.{self._scheduler.name}.ranked"] += 1
        self._counters["scheduler.orders"] += len(orders)
        return self._items(seed, (Task(seed.digest, effort, 0, order) for order in (*orders, None)))

    def _items(self, seed: Seed, tasks: Iterable[Task]) -> list[Item]:
        distance = math.inf if seed.traits.distance is None else seed.traits.distance
        generation = seed.generation if self._settings.deepening else 0
        items = [
            Item(task, (distance, -generation, -float(self._scheduler.rank(seed, task.effort))))
            for task in tasks
        ]
        self._counters["scheduler.deepened"] += len(items) if generation else 0
        self._counters["scheduler.directed"] += len(items) if distance < math.inf else 0
        return items
