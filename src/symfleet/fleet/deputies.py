"""The root's side of the exchange among masters, with the two-phase test that all are idle."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from symfleet.fleet.crew import Crew
from symfleet.fleet.protocol import Bulletin, Envelope, Item, Report, Upload
from symfleet.fleet.sequencer import Sequencer

EXCHANGE_SECONDS = 0.005
"""Masters write to each other at most this often."""


@dataclass(slots=True)
class _Deputy:
    uploads: Sequencer[Upload] = field(default_factory=Sequencer)
    latest: Upload | None = None
    counters: dict[str, int] = field(default_factory=dict)


class Deputies:
    def __init__(self, ranks: Iterable[int], crew: Crew) -> None:
        self.failure: str | None = None
        self._deputies = {rank: _Deputy() for rank in ranks}
        self._crew = crew
        self._unsent: list[Item] = []
        self._items = 0
        self._sequence = 0
        self._versions = (0, 0)
        self._probe = 0
        self._probed_at_items = -1
        self._sent_flags: object = None
        self._next_exchange = 0.0

    def __contains__(self, rank: int) -> bool:
        return rank in self._deputies

    @property
    def have_stopped(self) -> bool:
        return all(deputy.latest and deputy.latest.final for deputy in self._deputies.values())

    def totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for deputy in self._deputies.values():
            totals.update(deputy.counters)
        return totals

    def announce(self, new: Item) -> None:
        if self._deputies:
            self._unsent.append(new)
            self._items += 1

    def receive(self, rank: int, upload: Upload) -> list[Report]:
        deputy = self._deputies[rank]
        reports = []
        for due in deputy.uploads.put(upload.sequence, upload):
            deputy.latest = due
            deputy.counters = due.counters or deputy.counters
            self.failure = self.failure or due.failure
            reports += due.reports
        return reports

    def agree_all_idle(self) -> bool:
        """Call this while the root is idle.

        Phase one: every deputy has said that it is idle with all items seen, and the root sends a probe.
        Phase two: each has said so again after the probe. Any new item in between aborts the round.
        """
        latest = [deputy.latest for deputy in self._deputies.values()]
        if not all(upload and upload.idle and upload.items_seen == self._items for upload in latest):
            return False
        if self._probed_at_items != self._items:
            self._probed_at_items = self._items
            self._probe += 1
        return all(upload and upload.probe == self._probe for upload in latest)

    def advance(self, now: float, *, stop: bool) -> None:
        if not self._deputies or now < self._next_exchange:
            return
        crew = self._crew
        coverage, branches = crew.coverage.delta(self._versions[0]), crew.branches.delta(self._versions[1])
        if not (self._unsent or coverage or branches or self._sent_flags != (self._probe, crew.focus, stop)):
            return
        self._next_exchange = now + EXCHANGE_SECONDS
        self._sequence += 1
        bulletin = Bulletin(
            self._sequence,
            self._unsent,
            coverage,
            branches,
            crew.run_limit,
            crew.deadline - now,
            crew.focus,
            self._probe,
            stop,
        )
        crew.outbox += (Envelope(rank, bulletin) for rank in self._deputies)
        self._unsent = []
        self._versions = (crew.coverage.version, crew.branches.version)
        self._sent_flags = (self._probe, crew.focus, stop)
