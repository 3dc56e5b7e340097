"""A worker's side of the protocol. What a task means is its runner's business."""

import heapq
from collections.abc import Callable
from typing import Protocol

from symfleet.coverage.keyset import Delta
from symfleet.fleet.protocol import HELLO, Ack, Findings, Message, Ready, Result, Revoke, Stop, Tally, Work
from symfleet.fleet.sequencer import Sequencer

TALLY_SECONDS = 0.25


class Runner(Protocol):
    def learn(self, coverage: Delta | None, branches: Delta | None) -> None: ...

    def forget_coverage(self) -> None:
        """Empty the copy of the coverage map, which holds finds that the master has refused."""

    def run(self, work: Work, deadline: float) -> Findings: ...

    def counters(self, *, final: bool) -> dict[str, int]: ...


class Worker:
    def __init__(self, runner: Runner, clock: Callable[[], float]) -> None:
        self.finished = False
        self.outbox: list[Message] = []
        self._runner = runner
        self._clock = clock
        self._tallies = 0
        self._untallied = True
        self._next_tally = 0.0
        self._begin(1)

    def receive(self, message: Message) -> None:
        if self.finished:
            return
        match message:
            case Work() if message.generation == self._generation:
                # In order, so that the deltas join up and no task is done twice.
                for work in self._arrivals.put(message.token, message):
                    self._runner.learn(work.coverage, work.branches)
                    deadline = self._clock() + work.seconds_left
                    heapq.heappush(self._waiting, (work.task.effort, work.token, deadline, work))
            case Revoke(generation) if generation > self._generation:
                self._runner.forget_coverage()
                self._begin(generation)
            case Stop():
                self.finished = True
                self._waiting.clear()
                self.outbox.append(Ack(self._generation, self._results, self._tally(final=True)))

    def step(self) -> bool:
        """Do the most urgent task. Returns False if there was none."""
        start = self._clock()
        if self._untallied and start >= self._next_tally and not self.finished:
            self._untallied, self._next_tally = False, start + TALLY_SECONDS
            self.outbox.append(self._tally(final=False))
        if not self._waiting:
            return False
        _, token, deadline, work = heapq.heappop(self._waiting)
        findings = self._runner.run(work, deadline)
        self._results += 1
        self._untallied = True
        self.outbox.append(Result(self._generation, token, self._clock() - start, findings))
        self.outbox.append(Ready(self._generation, token))
        return True

    def _begin(self, generation: int) -> None:
        self._generation = generation
        self._results = 0
        self._arrivals: Sequencer[Work] = Sequencer()
        self._waiting: list[tuple[int, int, float, Work]] = []
        self.outbox.append(Ready(generation, HELLO))

    def _tally(self, *, final: bool) -> Tally:
        self._tallies += 1
        return Tally(self._tallies, self._runner.counters(final=final))
