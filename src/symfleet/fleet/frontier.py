"""The work that waits at one master.

All work at one effort goes before any at the next, and within an effort by priority. Last come further visits
at the top effort, in turn.
"""

import hashlib
import heapq
import itertools
from collections import Counter
from collections.abc import Callable

import msgspec

from symfleet.concolic.settings import MAX_EFFORT
from symfleet.fleet.protocol import SURVEY, Item, Priority, Task

DRY_VISITS = 4
"""An input rests after this many further visits at the top effort during which no one found anything."""
MAX_STRIKES = 3
"""A task is given up once it has hung this many workers."""
_IN_TURN: Priority = (0.0, 0, 0.0)


def work_id(task: Task) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(task)).hexdigest()


class Frontier:
    def __init__(self, lease: Callable[[str], bool] | None, *, revisits: bool) -> None:
        """`lease` asks for a work id among several masters. With `revisits` the top effort is repeated."""
        self._lease = lease
        self._revisits = revisits
        self._heap: list[tuple[int, Priority, int, Task, bool]] = []
        """The last part says whether the task is this master's for certain."""
        self._out: dict[Task, Priority] = {}
        self._resting: list[Task] = []
        self._dry_visits: Counter[str] = Counter()
        self._strikes: Counter[Task] = Counter()
        self._ticks = itertools.count()
        self.arrivals = 0
        """Grows whenever work is added that may be more urgent than what workers already hold."""

    def __len__(self) -> int:
        return len(self._heap)

    def survey(self, digest: str) -> None:
        self._push(Task(digest, SURVEY), _IN_TURN, ours=True)

    def add(self, item: Item) -> None:
        if item.progress:
            self._dry_visits.clear()
            resting, self._resting = self._resting, []
            for task in resting:
                self._revisit(task)
        if self._revisits or not item.task.visit:
            self._push(item.task, item.priority, ours=False)

    def peek(self) -> Task | None:
        """The next task. It is leased only now, so the master with a free worker gets it."""
        while self._heap:
            stage, priority, tick, task, ours = self._heap[0]
            if ours or self._lease is None:
                return task
            if self._lease(work_id(task)):
                self._heap[0] = (stage, priority, tick, task, True)
                return task
            heapq.heappop(self._heap)
        return None

    def pop(self) -> None:
        _, priority, _, task, _ = heapq.heappop(self._heap)
        self._out[task] = priority

    def is_retry(self, task: Task) -> bool:
        return bool(self._strikes) and task in self._strikes

    def finish(self, task: Task) -> None:
        """Revisits stay with this master. All other work comes from the root, and is open to all."""
        self._out.pop(task, None)
        if self._revisits and task.effort == MAX_EFFORT and task.order is None:
            self._revisit(Task(task.digest, MAX_EFFORT, task.visit + 1))

    def roll_back(self, task: Task, *, to_blame: bool) -> bool:
        """Queue a task again. Returns False if it is given up instead."""
        priority = self._out.pop(task, _IN_TURN)
        self._strikes[task] += to_blame
        if self._strikes[task] >= MAX_STRIKES:
            return False
        self.arrivals += 1
        self._push(task, priority, ours=True)
        return True

    def _revisit(self, task: Task) -> None:
        self._dry_visits[task.digest] += 1
        if self._dry_visits[task.digest] <= DRY_VISITS:
            self._push(task, _IN_TURN, ours=True)
        else:
            self._resting.append(task)

    def _push(self, task: Task, priority: Priority, *, ours: bool) -> None:
        self.arrivals += task.effort <= 0
        stage, priority = (MAX_EFFORT + 1, _IN_TURN) if task.visit else (task.effort, priority)
        heapq.heappush(self._heap, (stage, priority, next(self._ticks), task, ours))
