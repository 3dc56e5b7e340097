"""The root master's part: keep the window of records, and publish a generation when the decisions change."""

import time
from collections import Counter, deque

import msgspec

from symfleet.value_domains.admission import Decisions, Thresholds, decide
from symfleet.value_domains.artifact import FORMAT, Artifact
from symfleet.value_domains.evidence import gather
from symfleet.value_domains.feedback import Feedback
from symfleet.value_domains.folder import DomainFolder
from symfleet.value_domains.records import Record, read_record

REVIEW_SECONDS = 0.05
REVIEW_SHARE = 0.01
"""Reviews take at most this share of the master's time, waits for the disk included."""


class Coordinator:
    def __init__(self, folder: DomainFolder, thresholds: Thresholds, counters: Counter[str]) -> None:
        """Whatever an earlier run left, and wherever it stopped, only its surviving records are believed."""
        self._folder, self._thresholds, self._counters = folder, thresholds, counters
        self._window: deque[Record[Feedback]] = deque(maxlen=thresholds.window)
        self.decisions = Decisions([], [])
        self.generation = max(folder.artifacts(), default=0)
        self._unreviewed = self._unpublished = False
        self._next_review = 0.0
        folder.path.mkdir(exist_ok=True)
        if any(folder.path.iterdir()):
            saved = (read_record(data, folder.executable, counters) for data in folder.saved_records())
            self._window.extend(filter(None, saved))
            counters["domain.records_recovered"] += len(self._window)
            self.review(always_publish=True)

    def observe(self, data: bytes) -> None:
        if record := read_record(data, self._folder.executable, self._counters):
            self._window.append(record)
            self._counters["domain.records"] += 1
            self._unreviewed = self._unpublished = True

    def advance(self, now: float) -> None:
        if self._unreviewed and now >= self._next_review:
            started = time.perf_counter()
            self.review()
            self._next_review = now + max(REVIEW_SECONDS, (time.perf_counter() - started) / REVIEW_SHARE)

    def close(self) -> None:
        """The last generation has the last evidence, even if that changes no decision."""
        if self._unpublished:
            self.review(always_publish=True)

    def review(self, always_publish: bool = False) -> None:
        self._folder.save([msgspec.msgpack.encode(record) for record in reversed(self._window)])
        evidence = gather(self._window)
        admitted, suppressed = decisions = decide(evidence, self._thresholds)
        self._unreviewed = False
        if decisions == self.decisions and not always_publish:
            return
        self.generation += 1
        self._folder.publish(
            Artifact(
                FORMAT,
                self.generation,
                self._folder.executable,
                self._thresholds,
                len(admitted),
                admitted,
                suppressed,
                evidence,
            )
        )
        before = set(self.decisions.suppressed)
        self._counters["domain.generations"] += 1
        self._counters["domain.suppressions"] += len(set(suppressed) - before)
        self._counters["domain.readmissions"] += len(before.intersection(admitted))
        self.decisions, self._unpublished = decisions, False
