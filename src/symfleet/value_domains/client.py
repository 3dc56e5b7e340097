"""A worker's part: follow the published generations, and make the records that they come from."""

import contextlib
import math
from collections import Counter

import msgspec

from symfleet.concolic.allowance import Allowance
from symfleet.concolic.engine import Engine
from symfleet.concolic.ladder import timed
from symfleet.concolic.settings import EngineSettings
from symfleet.value_domains.comparisons import profile
from symfleet.value_domains.folder import DomainFolder
from symfleet.value_domains.records import Record
from symfleet.value_domains.rung import DomainRung
from symfleet.value_domains.sightings import within_limit

PROFILE_SHARE = 0.01
"""Of the engine's time. That also bounds what a worker sends to its master."""
SAVED_SECONDS = 0.02


class DomainClient:
    def __init__(
        self, folder: DomainFolder, settings: EngineSettings, counters: Counter[str], every_run: bool = False
    ) -> None:
        self.rung = DomainRung(settings)
        self._folder, self._counters = folder, counters
        self._allowance = Allowance(math.inf if every_run else SAVED_SECONDS)
        self._loaded: tuple[int, ...] = ()

    def refresh(self) -> None:
        """Takes up the latest generation. Without one that can be read, there are no domains."""
        version: tuple[int, ...] = ()
        with contextlib.suppress(OSError):
            status = self._folder.current.stat()
            version = status.st_ino, status.st_mtime_ns, status.st_size
        if version != self._loaded:
            with timed(self._counters, "domain.load"):
                self._loaded, current = version, self._folder.read_current()
                self.rung.use(current.domains if current else ())
            self._counters["domain.generations_loaded" if current else "domain.load_errors"] += 1

    def record(self, engine: Engine, seconds: float) -> bytes:
        """For an exploration that took so long. Empty if it is not profiled: its feedback then waits."""
        self._allowance.earn(PROFILE_SHARE * seconds)
        if not self._allowance:
            return b""
        with self._allowance.spending(), timed(self._counters, "domain.profile"):
            path = engine.path
            rows, cut = within_limit(profile(path["terms"], path["events"][: path["event_count"]]))
            record = Record(self._folder.executable, rows.tobytes(), cut, self.rung.take_feedback())
            return msgspec.msgpack.encode(record)
