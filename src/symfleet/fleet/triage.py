"""The worker's filter: run each candidate, and report those that its copy of the coverage map lacks."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.results import Candidate
from symfleet.corpus.store import Store, digest_of
from symfleet.coverage.bitmap import Bitmap
from symfleet.fleet.appraiser import Appraiser
from symfleet.fleet.limits import CALIBRATION_INPUTS, HANG_SECONDS, MAX_FINDS, MAX_RESULT_BYTES
from symfleet.fleet.protocol import Find, Findings
from symfleet.program import MAX_INPUT_BYTES, Outcome

_REMEMBERED_CANDIDATES = 1 << 18
_CHECK_SECONDS = 0.02
_PATIENT_TIMEOUTS = 4
"""After this many time-outs among one input's candidates, the rest get a fraction of the limit."""
_IMPATIENT_SHARE = 0.2
_CONFIRMING_SHARE = 0.05
"""The most of a worker's time that goes into telling hangs from slow runs."""


class Observer(Protocol):
    @property
    def counts(self) -> NDArray[np.uint8]: ...
    @property
    def signal(self) -> int: ...
    def run(self, data: bytes, seconds: float) -> Outcome: ...


class Triage:
    def __init__(
        self, observer: Observer, appraiser: Appraiser, store: Store, counters: Counter[str]
    ) -> None:
        self.observer = observer
        self.bitmap = Bitmap(len(observer.counts))
        self._appraiser = appraiser
        self._store = store
        self._counters = counters
        self._tried: set[int] = set()
        self._next_confirmation = 0.0
        self._surveys = 0

    def forget(self) -> None:
        self.bitmap.clear()
        self._tried.clear()

    def survey(self, data: bytes) -> Findings:
        """While the time-out is being calibrated, it gives the better time of two runs."""
        self._surveys += 1
        times = []
        for _ in range(2 if self._surveys <= CALIBRATION_INPUTS else 1):
            start = time.perf_counter()
            outcome = self.observer.run(data, HANG_SECONDS)
            times.append(time.perf_counter() - start)
            if outcome is not Outcome.OK:
                return Findings(outcome=outcome)
        features = self.bitmap.news(self.observer.counts, outcome)
        traits = self._appraiser.traits(data, self.observer.counts)
        return Findings(features=features, run_seconds=min(times), traits=traits)

    def sift(
        self,
        parent: bytes,
        candidates: Iterable[Candidate],
        finds: list[Find],
        stem: str,
        run_limit: float,
        must_stop: Callable[[], bool],
    ) -> bool:
        """Stage what is new under names that begin with `stem`, and append it to `finds`.

        Returns False if it stopped before the last candidate.
        """
        counters, tried, observer, news = self._counters, self._tried, self.observer, self.bitmap.news
        if len(tried) > _REMEMBERED_CANDIDATES:
            tried.clear()
        timeouts = 0
        room = MAX_RESULT_BYTES - sum(find.traits.size for find in finds)
        next_check = time.monotonic() + _CHECK_SECONDS
        for candidate in candidates:
            data = candidate.data
            if time.monotonic() > next_check:
                if must_stop():
                    return False
                next_check = time.monotonic() + _CHECK_SECONDS
            if len(finds) == MAX_FINDS or room < MAX_INPUT_BYTES:
                counters["worker.results_full"] += 1
                return False
            counters["funnel.generated"] += 1
            if not 0 < len(data) <= MAX_INPUT_BYTES:
                counters["funnel.unusable_size"] += 1
                continue
            if (fingerprint := hash(data)) in tried:
                counters["funnel.duplicate_content"] += 1
                continue
            tried.add(fingerprint)
            outcome = observer.run(data, run_limit)
            features = news(observer.counts, outcome)
            if outcome is Outcome.HANG:
                counters["worker.timeouts"] += 1
                timeouts += 1
                if timeouts == _PATIENT_TIMEOUTS:
                    run_limit *= _IMPATIENT_SHARE
                if features:
                    outcome, features = self._confirm_hang(data)
            if not features:
                counters["funnel.duplicate_worker_map"] += 1
                continue
            counters["funnel.reported"] += 1
            staged = f"{stem}-{len(finds)}"
            self._store.stage(staged, data)
            counters["funnel.reported_with_edges"] += self.bitmap.lacks_an_edge(features)
            self.bitmap.merge(features)
            room -= len(data)
            signal, traits = observer.signal, self._appraiser.traits(data, observer.counts)
            hints, offsets = self._appraiser.changes(parent, data)
            finds.append(
                Find(
                    digest_of(data), staged, traits, outcome, signal, candidate.rung, features, hints, offsets
                )
            )
        return True

    def _confirm_hang(self, data: bytes) -> tuple[Outcome, list[int]]:
        start = time.monotonic()
        if start < self._next_confirmation:
            self._counters["worker.timeouts_unconfirmed"] += 1
            return Outcome.HANG, []
        outcome = self.observer.run(data, HANG_SECONDS)
        self._next_confirmation = start + (time.monotonic() - start) / _CONFIRMING_SHARE
        return outcome, self.bitmap.news(self.observer.counts, outcome)
