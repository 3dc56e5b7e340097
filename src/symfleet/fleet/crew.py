"""A master's side of the worker protocol: dispatch, fencing, expiry and shutdown for one group."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from symfleet.coverage.keyset import KeySet
from symfleet.fleet.focus import Span
from symfleet.fleet.frontier import Frontier
from symfleet.fleet.leases import Leases
from symfleet.fleet.limits import HANG_SECONDS, Patience, within_bounds
from symfleet.fleet.protocol import (
    HELLO,
    Ack,
    Envelope,
    Failure,
    Message,
    Ready,
    Report,
    Result,
    Revoke,
    Stop,
    Tally,
    Task,
    Work,
)

PREFETCH_SECONDS = 0.02
"""A worker holds about this much work, so that it never waits for a master that sleeps."""
MAX_PREFETCH = 32
_EXPIRY_CHECKS = 20


@dataclass(slots=True, eq=False)
class _Seat:
    rank: int
    leases: Leases = field(default_factory=Leases)
    present: bool = False
    """Whether it has said READY in this generation."""
    heard: float = 0.0
    coverage_version: int = 0
    branch_version: int = 0
    tally: Tally = field(default_factory=lambda: Tally(0, {}))
    ack: Ack | None = None


class Crew:
    def __init__(
        self,
        ranks: Iterable[int],
        frontier: Frontier,
        patience: Patience,
        now: float,
        history: int,
        counters: Counter[str],
    ) -> None:
        self.frontier = frontier
        self.coverage = KeySet(history)
        self.branches = KeySet(history)
        self.outbox: list[Envelope] = []
        self.counters = counters
        self.failure: str | None = None
        self.run_limit = HANG_SECONDS
        self.deadline = math.inf
        self.focus: Span | None = None
        self.on_one_host = False
        self.busy_seconds = 0.0
        self.parked: list[int] = []
        self._seats = {rank: _Seat(rank) for rank in ranks}
        self._patience = patience
        self._hungry: dict[_Seat, None] = {}
        self._arrivals_seen = 0
        self._cost: defaultdict[int, float] = defaultdict(lambda: PREFETCH_SECONDS / 4)
        self._attended = now
        self._next_expiry_check = now
        self._stop_by: float | None = None

    def __len__(self) -> int:
        return len(self._seats)

    @property
    def started(self) -> bool:
        return any(seat.present for seat in self._seats.values())

    @property
    def idle(self) -> bool:
        return not self.frontier and not any(seat.leases.held for seat in self._seats.values())

    @property
    def silent(self) -> list[int]:
        """The workers that have not acknowledged STOP."""
        return [rank for rank, seat in self._seats.items() if seat.ack is None]

    def totals(self) -> Counter[str]:
        totals = self.counters.copy()
        for seat in self._seats.values():
            totals.update(seat.tally.counters)
        return totals

    def receive(self, rank: int, message: Message, now: float) -> Report | None:
        seat = self._seats[rank]
        match message:
            case Result():
                return self._take_result(seat, message, now)
            case Ready(generation, token):
                if token != HELLO:
                    seat.leases.take_ready(generation, token)
                elif generation == seat.leases.generation:
                    seat.present = True
                self._hungry[seat] = None
            case Tally():
                seat.tally = max(seat.tally, message, key=lambda tally: tally.sequence)
            case Ack():
                seat.ack = message
                self.receive(rank, message.tally, now)
            case Failure(text):
                self.failure = self.failure or text
        return None

    def advance(self, now: float) -> None:
        if self._stop_by is not None:
            return
        if now >= self._next_expiry_check:
            self._next_expiry_check = now + self._patience.lease / _EXPIRY_CHECKS
            self._expire(now)
        if self.frontier:
            self._dispatch(now)

    def pass_on_branches(self, keys: list[int]) -> None:
        """Workers on one host write into one branch map, and lack only what earlier epochs put in it."""
        if keys and not self.on_one_host:
            self.branches.add(keys)

    def keep_active(self, count: int) -> None:
        """Park all workers but the first `count`. They finish what they hold, and lose nothing."""
        parked = list(self._seats)[count:]
        if parked != self.parked:
            change = len(parked) - len(self.parked)
            self.counters["master.parkings" if change > 0 else "master.unparkings"] += abs(change)
            self.parked = parked
            self._hungry = dict.fromkeys(self._seats.values())

    def stop(self, now: float) -> None:
        if self._stop_by is None:
            self._stop_by = now + self._patience.shutdown
            self.outbox += (
                Envelope(rank, Stop(seat.leases.generation)) for rank, seat in self._seats.items()
            )

    def has_stopped(self, now: float) -> bool:
        if self._stop_by is None:
            return False
        return now >= self._stop_by or all(
            seat.ack
            and (seat.ack.generation != seat.leases.generation or seat.ack.results == seat.leases.results)
            for seat in self._seats.values()
        )

    def _take_result(self, seat: _Seat, result: Result, now: float) -> Report | None:
        task = seat.leases.awaiting(result.generation, result.token)
        if task is None:
            self.counters["master.results_fenced"] += 1
            return None
        if not within_bounds(result.findings):
            self.counters["master.results_out_of_bounds"] += 1
            self._revoke(seat, task)
            return None
        seat.leases.take_result(result.token)
        seat.heard = now
        self._hungry[seat] = None
        self.busy_seconds += result.busy_seconds
        self._cost[task.effort] += (result.busy_seconds - self._cost[task.effort]) / 8
        self.counters["master.results"] += 1
        self.frontier.finish(task)
        return Report(task, result.findings, result.busy_seconds)

    def _expire(self, now: float) -> None:
        for seat in self._seats.values():
            if seat.leases.held and now - seat.heard > self._patience.lease:
                self.counters["master.leases_expired"] += 1
                self._revoke(seat, None)
        if self.started:
            self._attended = now
        elif now - self._attended > self._patience.absence:
            self.failure = self.failure or (
                f"no worker has answered for {self._patience.absence:g} s. Run the same command to resume."
            )

    def _revoke(self, seat: _Seat, culprit: Task | None) -> None:
        """Without a known culprit, the blame goes to the task that the worker would have been on."""
        tasks = seat.leases.revoke()
        for task in tasks:
            queued = self.frontier.roll_back(task, to_blame=task == (culprit or tasks[0]))
            self.counters["master.tasks_reassigned" if queued else "master.tasks_given_up"] += 1
        seat.present = False
        seat.coverage_version = 0
        self.outbox.append(Envelope(seat.rank, Revoke(seat.leases.generation)))

    def _dispatch(self, now: float) -> None:
        if self._arrivals_seen != self.frontier.arrivals:
            self._arrivals_seen = self.frontier.arrivals
            self._hungry = dict.fromkeys(self._seats.values())
        # Level by level, so that no worker gets a second task while another has none.
        turns = deque(sorted(self._hungry, key=lambda seat: len(seat.leases.held)))
        while turns and self.frontier:
            seat = turns.popleft()
            if not seat.present or len(seat.leases.held) >= MAX_PREFETCH:
                del self._hungry[seat]
            elif task := self.frontier.peek():
                if not self._has_room(seat, task):
                    del self._hungry[seat]
                    continue
                self._send(seat, task, now)
                if turns and len(seat.leases.held) < len(turns[0].leases.held):
                    turns.appendleft(seat)
                else:
                    turns.append(seat)

    def _has_room(self, seat: _Seat, task: Task) -> bool:
        """A worker does its lowest effort first, so only what would go before this task counts."""
        # The first worker looks at fresh inputs even when parked. That is how yield is seen to return.
        if seat.rank in self.parked and (task.effort > 0 or seat.rank != next(iter(self._seats))):
            return False
        held = seat.leases.held
        if len(held) < 2:
            return True
        ahead = (lease.task.effort for lease in held.values() if lease.task.effort <= task.effort)
        return sum(map(self._cost.__getitem__, ahead)) < PREFETCH_SECONDS

    def _send(self, seat: _Seat, task: Task, now: float) -> None:
        self.frontier.pop()
        if not seat.leases.held:
            seat.heard = now
        coverage = self.coverage.delta(seat.coverage_version)
        branches = self.branches.delta(seat.branch_version)
        seat.coverage_version, seat.branch_version = self.coverage.version, self.branches.version
        if coverage:
            self.counters["master.deltas" if coverage.since else "master.snapshots"] += 1
        work = Work(
            seat.leases.generation,
            seat.leases.grant(task),
            task,
            self.frontier.is_retry(task),
            self.run_limit,
            self.deadline - now,
            self.focus,
            coverage,
            branches,
        )
        self.outbox.append(Envelope(seat.rank, work))
