"""The scheduler: which work waits, and which goes next.

All work at one effort goes before any at the next. Within an effort, inputs that brought new edges go first,
and the newest first.
"""

import heapq
import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.records import Novelty
from symfleet.fleet.protocol import SURVEY, Input, Task

DRY_VISITS = 4
"""An input rests after this many further visits at the top effort during which no one found anything."""
MAX_STRIKES = 3
"""A task is given up once it has hung this many workers."""


@dataclass(slots=True)
class _Standing:
    novelty: Novelty
    arrival: int
    dry_visits: int = 0
    dry_since: int = 0


class Frontier:
    def __init__(self, lease: Callable[[str], bool], *, revisits: bool) -> None:
        """`lease` asks for a task among several masters. With `revisits` the top effort is repeated."""
        self._lease = lease
        self._revisits = revisits
        self._heap: list[tuple[int, int, int, str, int]] = []
        self._inputs: dict[str, _Standing] = {}
        self._resting: list[Task] = []
        self._strikes: Counter[Task] = Counter()
        self._leased: set[Task] = set()
        self._retries: set[Task] = set()
        self._ticks = itertools.count(1)
        self._progress = 0
        self.arrivals = 0
        """Grows whenever work is added that may be more urgent than what workers already hold."""

    def __len__(self) -> int:
        return len(self._heap)

    def survey(self, digest: str) -> None:
        self.arrivals += 1
        self._push(Task(digest, SURVEY))

    def add(self, new: Input) -> None:
        """An input comes once for each effort. Past the top effort, it comes for its revisits."""
        self._inputs.setdefault(new.digest, _Standing(new.novelty, next(self._ticks)))
        if new.effort == 0:
            self.arrivals += 1
            if new.novelty is not Novelty.NOTHING:
                self._progress += 1
                for task in self._resting:
                    self._push(task)
                self._resting.clear()
        if new.effort <= MAX_EFFORT:
            self._push(Task(new.digest, new.effort))
        else:
            self._revisit(Task(new.digest, MAX_EFFORT, 1))

    def peek(self) -> Task | None:
        """The next task. It is leased only now, so the master with a free worker gets it."""
        while self._heap:
            stage, _, _, digest, visit = self._heap[0]
            task = Task(digest, min(stage, MAX_EFFORT), visit)
            if stage == SURVEY or visit > 1 or task in self._leased:
                return task
            if self._lease(f"{digest}-{stage}"):
                self._leased.add(task)
                return task
            heapq.heappop(self._heap)
        return None

    def pop(self) -> None:
        heapq.heappop(self._heap)

    def is_retry(self, task: Task) -> bool:
        return bool(self._retries) and task in self._retries

    def finish(self, task: Task) -> None:
        """Revisits stay with this master. Further efforts come from the root, and are open to all."""
        self._leased.discard(task)
        if task.effort == MAX_EFFORT:
            self._revisit(Task(task.digest, MAX_EFFORT, task.visit + 1))

    def roll_back(self, task: Task, *, to_blame: bool) -> bool:
        """Queue a task again. Returns False if it is given up instead."""
        self._strikes[task] += to_blame
        if self._strikes[task] >= MAX_STRIKES:
            return False
        self.arrivals += 1
        self._retries.add(task)
        self._push(task)
        return True

    def _revisit(self, task: Task) -> None:
        if not self._revisits:
            return
        standing = self._inputs[task.digest]
        if standing.dry_since != self._progress:
            standing.dry_since, standing.dry_visits = self._progress, 0
        standing.dry_visits += 1
        if standing.dry_visits <= DRY_VISITS:
            self._push(task)
        else:
            self._resting.append(task)

    def _push(self, task: Task) -> None:
        if task.effort == SURVEY or task.visit:
            place = (task.effort + bool(task.visit), 0, next(self._ticks))
        else:
            standing = self._inputs[task.digest]
            place = (task.effort, standing.novelty, -standing.arrival)
        heapq.heappush(self._heap, (*place, task.digest, task.visit))
