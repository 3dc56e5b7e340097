"""The root master: it drives its own workers, admits every find, and decides when the campaign ends."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from symfleet.corpus.records import Imported, Record
from symfleet.fleet.crew import Crew
from symfleet.fleet.deputies import Deputies
from symfleet.fleet.focus import AdaptiveFocus
from symfleet.fleet.ledger import Keeper, Ledger
from symfleet.fleet.limits import Patience
from symfleet.fleet.parking import Parking, Reading
from symfleet.fleet.planner import Planner
from symfleet.fleet.protocol import SURVEY, Item, Message, Report, Upload

StopReason = Literal["time", "dry", "items", "interrupted", "failed"]


@dataclass(frozen=True)
class Goal:
    """When to stop. The clock is the campaign's own: seconds since its first launch."""

    seconds: float = math.inf
    items: float = math.inf
    until_dry: bool = True
    """False beside AFL++, which can bring new work at any time."""


class Root:
    def __init__(
        self,
        crew: Crew,
        deputies: Iterable[int],
        keeper: Keeper,
        goal: Goal,
        patience: Patience,
        planner: Planner,
        parking: Parking | None = None,
        focus: AdaptiveFocus | None = None,
    ) -> None:
        self.crew = crew
        self.ledger = Ledger(keeper, crew.coverage, crew.branches, crew.counters)
        self.stop_reason: StopReason | None = None
        self.failure: str | None = None
        self.finished = False
        self.on_value_profile: Callable[[bytes], None] = lambda _: None
        self._deputies = Deputies(deputies, crew)
        self._goal = goal
        self._patience = patience
        self._planner = planner
        self._parking = parking
        self._focus = focus
        self._items = 0
        self._stop_by = math.inf
        crew.deadline = goal.seconds

    def resume(self, records: Iterable[Record]) -> None:
        self.ledger.replay(records)
        self._begin(self.ledger.seeds)
        for digest in self.ledger.unsurveyed:
            self.crew.frontier.survey(digest)

    def offer(self, record: Imported) -> None:
        """Take an outside input that is in the store and not yet in the ledger."""
        self.ledger.take_import(record)
        self.crew.frontier.survey(record.digest)

    def receive(self, rank: int, message: Message, now: float) -> None:
        if isinstance(message, Upload):
            for report in self._deputies.receive(rank, message):
                self._commit(report, now)
        elif own := self.crew.receive(rank, message, now):
            self._commit(own, now)

    def advance(self, now: float) -> None:
        if self.stop_reason is None:
            self._check_for_end(now)
        # A worker's first exploration also loads the engine, and says nothing of its yield.
        if self._parking and self._items and self._parking.is_due(now):
            counters = self.crew.counters
            reading = Reading(now, counters["edges.engine"], self.crew.busy_seconds, counters["edges.afl"])
            self.crew.keep_active(self._parking.decide(reading, work_waits=bool(self.crew.frontier)))
        self.crew.advance(now)
        self._deputies.advance(now, stop=self.stop_reason is not None)
        self.finished = now >= self._stop_by or (self.crew.has_stopped(now) and self._deputies.have_stopped)

    def stop(self, reason: StopReason, now: float, failure: str | None = None) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.failure = reason, failure
            # Deputies hear of it later, and then wait for their own workers.
            self._stop_by = now + 2 * self._patience.shutdown
            self.crew.stop(now)

    def totals(self) -> Counter[str]:
        totals = self.crew.totals()
        totals.update(self._deputies.totals())
        return totals

    def _commit(self, report: Report, now: float) -> None:
        if report.task.effort == SURVEY:
            self.ledger.take_survey(report, now)
            self._begin([report.task.digest])
            return
        self._items += 1
        if report.findings.value_profile:
            self.on_value_profile(report.findings.value_profile)
        self.crew.pass_on_branches(report.findings.branches)
        accepted = self.ledger.take_exploration(report, now)
        if self._focus:
            self.crew.focus = self._focus.observe(offset for find in accepted for offset in find.offsets)
        self._begin(find.digest for find in accepted)
        self._queue(self._planner.after(report, self.ledger.seeds[report.task.digest]))

    def _begin(self, digests: Iterable[str]) -> None:
        """Crashes and hangs are no seeds."""
        for digest in digests:
            if seed := self.ledger.seeds.get(digest):
                self.crew.run_limit = self.ledger.run_limit
                self._queue(self._planner.begin(seed))

    def _queue(self, items: list[Item]) -> None:
        for item in items:
            self.crew.frontier.add(item)
            self._deputies.announce(item)

    def _check_for_end(self, now: float) -> None:
        ledger = self.ledger
        if failure := self.crew.failure or self._deputies.failure:
            self.stop("failed", now, failure)
        elif ledger.bad_seeds and not ledger.seeds and not ledger.unsurveyed:
            self.stop("failed", now, "every seed crashes or hangs. Add one that the program runs to its end.")
        elif now >= self._goal.seconds:
            self.stop("time", now)
        elif self._items >= self._goal.items:
            self.stop("items", now)
        elif self._goal.until_dry and self.crew.idle and self._deputies.agree_all_idle():
            self.stop("dry", now)
