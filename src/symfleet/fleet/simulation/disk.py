"""A store and a journal in memory, which object when the protocol breaks a promise."""

from collections import Counter

from symfleet.corpus.names import Kind
from symfleet.corpus.records import Explored, Imported, Kept, Record, Surveyed


class ViolationError(Exception):
    pass


def require(condition: object, promise: str) -> None:
    if not condition:
        raise ViolationError(promise)


class Disk:
    def __init__(self) -> None:
        self.journal: list[Record] = []
        self.flushed = 0
        """How many records would outlive a kill for certain."""
        self.writes = 0
        """Changes to a folder, which is what a real disk takes time for."""
        self.staging: set[str] = set()
        self.kept: dict[str, Kept] = {}
        self._ids: Counter[Kind] = Counter()
        self._leases: set[str] = set()

    def begin_epoch(self, surviving: int) -> None:
        del self.journal[surviving:]
        self.flushed = len(self.journal)
        self.staging.clear()
        self._leases.clear()

    def note(self, record: Imported | Surveyed | Explored) -> None:
        self.journal.append(record)

    def keep(self, staged: str, record: Kept) -> None:
        require(staged in self.staging, "an accepted input is in the store")
        require(record.digest not in self.kept, "no input is committed twice")
        require(record.name.startswith(f"id:{self._ids[record.kind]:06d},"), "ids have no gaps")
        self.writes += 2
        self.staging.remove(staged)
        self._ids[record.kind] += 1
        self.kept[record.digest] = record
        self.journal.append(record)
        self.flushed = len(self.journal)

    def discard(self, staged: str) -> None:
        self.writes += 1
        self.staging.discard(staged)

    def lease(self, task: str) -> bool:
        self.writes += 1
        free = task not in self._leases
        self._leases.add(task)
        return free
