"""A further master. It drives its own workers, filters their finds, and leaves admission to the root."""

from collections.abc import Callable

import msgspec

from symfleet.fleet.crew import Crew
from symfleet.fleet.deputies import EXCHANGE_SECONDS
from symfleet.fleet.protocol import Bulletin, Envelope, Message, Report, Upload
from symfleet.fleet.roles import ROOT
from symfleet.fleet.sequencer import Sequencer

_COUNTER_SECONDS = 0.5


class Deputy:
    def __init__(self, crew: Crew, discard: Callable[[str], None]) -> None:
        self.crew = crew
        self.finished = False
        self._discard = discard
        self._bulletins: Sequencer[Bulletin] = Sequencer()
        self._reports: list[Report] = []
        self._items_seen = 0
        self._probe = 0
        self._sequence = 0
        self._sent_state: object = None
        self._next_exchange = 0.0
        self._next_counters = 0.0

    def receive(self, rank: int, message: Message, now: float) -> None:
        if isinstance(message, Bulletin):
            for bulletin in self._bulletins.put(message.sequence, message):
                self._follow(bulletin, now)
        elif report := self.crew.receive(rank, message, now):
            self._reports.append(self._filter(report))

    def advance(self, now: float) -> None:
        self.crew.advance(now)
        self.finished = self.crew.has_stopped(now)
        if now >= self._next_exchange or self.finished:
            self._upload(now)

    def _follow(self, bulletin: Bulletin, now: float) -> None:
        crew = self.crew
        for keys, delta in ((crew.coverage, bulletin.coverage), (crew.branches, bulletin.branches)):
            if delta:
                keys.add(delta.keys)
        for new in bulletin.items:
            crew.frontier.add(new)
        self._items_seen += len(bulletin.items)
        self._probe = bulletin.probe
        crew.run_limit, crew.deadline = bulletin.run_limit, now + bulletin.seconds_left
        crew.focus = bulletin.focus
        if bulletin.stop:
            crew.stop(now)

    def _filter(self, report: Report) -> Report:
        findings = report.findings
        self.crew.pass_on_branches(findings.branches)
        if not findings.finds:
            return report
        finds = []
        for find in findings.finds:
            if self.crew.coverage.add(find.features):
                finds.append(find)
            else:
                self.crew.counters["funnel.duplicate_stale_map"] += 1
                self._discard(find.staged)
        return Report(report.task, msgspec.structs.replace(findings, finds=finds), report.seconds)

    def _upload(self, now: float) -> None:
        crew = self.crew
        idle = crew.idle
        state = (idle, self._items_seen, self._probe, crew.failure)
        counters_due = self.finished or now >= self._next_counters
        if not (self._reports or counters_due or state != self._sent_state):
            return
        if counters_due:
            self._next_counters = now + _COUNTER_SECONDS
        self._sequence += 1
        upload = Upload(
            self._sequence,
            self._reports,
            idle,
            self._items_seen,
            self._probe,
            dict(crew.totals()) if counters_due else None,
            crew.failure,
            self.finished,
        )
        crew.outbox.append(Envelope(ROOT, upload))
        self._reports, self._sent_state, self._next_exchange = [], state, now + EXCHANGE_SECONDS
