"""The lease rule: who owns a piece of work, and when it is over.

The fence: a message counts only if it names a lease of the worker's present generation.
The join: a lease ends only when both its RESULT and its READY have come, in whichever order.
"""

from dataclasses import dataclass

from symfleet.fleet.protocol import HELLO, Task


@dataclass(slots=True)
class Lease:
    task: Task
    has_result: bool = False
    has_ready: bool = False


class Leases:
    """The leases of one worker."""

    def __init__(self) -> None:
        self.generation = 1
        self.held: dict[int, Lease] = {}
        self.results = 0
        self._last_token = HELLO

    def grant(self, task: Task) -> int:
        self._last_token += 1
        self.held[self._last_token] = Lease(task)
        return self._last_token

    def fence(self, generation: int, token: int) -> Lease | None:
        return self.held.get(token) if generation == self.generation else None

    def awaiting(self, generation: int, token: int) -> Task | None:
        """The task that a RESULT answers, or None if it is stale, unowned or a duplicate."""
        lease = self.fence(generation, token)
        return lease.task if lease and not lease.has_result else None

    def take_result(self, token: int) -> None:
        self.held[token].has_result = True
        self.results += 1
        self._join(token)

    def take_ready(self, generation: int, token: int) -> None:
        if lease := self.fence(generation, token):
            lease.has_ready = True
            self._join(token)

    def revoke(self) -> list[Task]:
        """Open a new generation. Returns the unanswered tasks in the order that the worker would do them."""
        unanswered = [lease.task for lease in self.held.values() if not lease.has_result]
        self.generation += 1
        self.held.clear()
        self.results = 0
        self._last_token = HELLO
        return sorted(unanswered, key=lambda task: task.effort)

    def _join(self, token: int) -> None:
        lease = self.held[token]
        if lease.has_result and lease.has_ready:
            del self.held[token]
