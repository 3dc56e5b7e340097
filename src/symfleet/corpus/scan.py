"""Watching AFL++'s queues for new entries, at a bounded cost however large they grow."""

import heapq
import os
import stat
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from symfleet.corpus import names
from symfleet.corpus.lineage import Lineage
from symfleet.corpus.receipts import Receipts
from symfleet.program import MAX_INPUT_BYTES

INTERVAL = 0.1
BUSY_SHARE = 0.02
"""Scans are spaced so that listing takes at most this share of the time."""
_SLICE_SECONDS = 0.005
# AFL++ creates an entry and then writes it, and file times tick only every few milliseconds.
_SETTLE_SECONDS = 0.02


class Entry(NamedTuple):
    source: str
    name: str
    """The name that it was first given."""
    data: bytes
    listed_as: str = ""


@dataclass
class _Queue:
    fuzzer: Path
    receipts: Receipts
    seen: set[str] = field(default_factory=set)
    """Entries that need no further look, by their first names."""
    listed_at: int | None = None
    """The folder's mtime when it last held nothing more to read."""


class QueueScanner:
    def __init__(
        self,
        fuzzers: Iterable[Path],
        known: Iterable[tuple[str, str]],
        lineage: Lineage,
        *,
        originals_only: bool,
    ) -> None:
        """`known` has the source and name of entries read earlier. `originals_only` skips what an instance
        copied from a peer, for when every peer is scanned."""
        self._lineage = lineage
        self._originals_only = originals_only
        self._queues = {fuzzer.name: _Queue(fuzzer, Receipts(fuzzer)) for fuzzer in fuzzers}
        for source, name in known:
            if source in self._queues:
                self._queues[source].seen.add(name)
        self._turns = deque(self._queues.values())
        self._next_scan = 0.0

    def scan(self, limit: int) -> list[Entry]:
        """Up to `limit` new entries: those with new edges before the others, and the newest of them.

        They are returned with the best last. The rest wait for a later scan.
        """
        start = time.monotonic()
        if start < self._next_scan or limit <= 0:
            return []
        unseen: list[tuple[bool, str, str]] = []
        for _ in self._queues:
            queue = self._turns[0]
            self._turns.rotate(-1)
            unseen += ((names.has_new_edges(name), name, queue.fuzzer.name) for name in self._list(queue))
            if time.monotonic() - start > _SLICE_SECONDS:
                break
        best = heapq.nlargest(limit, unseen)
        self._next_scan = start + max(INTERVAL, (time.monotonic() - start) / BUSY_SHARE)
        entries = (self._read(self._queues[fuzzer], name) for _, name, fuzzer in reversed(best))
        return [entry for entry in entries if entry]

    def _list(self, queue: _Queue) -> list[str]:
        folder = queue.fuzzer / "queue"
        try:
            status = folder.stat()
        except FileNotFoundError:
            return []
        if status.st_mtime_ns == queue.listed_at:
            return []
        settled = _has_settled(status)
        listed = set(names.entry_names(folder)) - queue.seen
        queue.receipts.refresh()
        unseen = [name for name in listed if not self._pass_over(queue, name)]
        queue.listed_at = status.st_mtime_ns if settled and not unseen else None
        return unseen

    def _pass_over(self, queue: _Queue, name: str) -> bool:
        true_name = queue.receipts.true_name(name)
        self._lineage.add(queue.fuzzer.name, true_name)
        if names.first_name(name) in queue.seen or (self._originals_only and names.field(true_name, "sync")):
            queue.seen.add(name)
        return name in queue.seen

    def _read(self, queue: _Queue, name: str) -> Entry | None:
        """None if the entry is still being written, and will be tried again, or is no input at all."""
        try:
            descriptor = os.open(queue.fuzzer / "queue" / name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except FileNotFoundError:
            return None
        except OSError:
            queue.seen.add(name)
            return None
        try:
            before = os.fstat(descriptor)
            if not stat.S_ISREG(before.st_mode) or before.st_size > MAX_INPUT_BYTES:
                queue.seen.add(name)
                return None
            data = os.read(descriptor, before.st_size + 1)
            after = os.fstat(descriptor)
        finally:
            os.close(descriptor)
        stable = after.st_mtime_ns == before.st_mtime_ns and len(data) == after.st_size == before.st_size
        if not (data and stable and _has_settled(after)):
            return None
        queue.seen.add(name)
        return Entry(queue.fuzzer.name, names.first_name(name), data, name)


def _has_settled(status: os.stat_result) -> bool:
    return abs(time.time() - status.st_mtime) > _SETTLE_SECONDS
