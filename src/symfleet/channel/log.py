"""The append-only files that carry finds. `native/afl/log.h` reads them, and has the same format."""

import contextlib
import enum
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symfleet.corpus.files import write_atomically

ENGINE_LOG, PEER_LOG = "engine", "peers"
MAX_LOG_BYTES = 32 << 20
_MAGIC = b"SFC1"
_HEADER = struct.Struct("=4sIIHH40s")


class Use(enum.IntFlag):
    """What AFL++ does with the solved bytes of a find."""

    NOTHING = 0
    HINTS = 1
    PINNED_HAVOC = 2


@dataclass(frozen=True)
class Sender:
    log: Path
    source: str
    """The sender's folder in the sync folder."""
    use: Use = Use.NOTHING

    def send(self, number: int, data: bytes, offsets: Sequence[int] = ()) -> None:
        """`number` is the find's id in the sender's queue. `offsets` are those of its solved bytes."""
        if not data:
            return
        header = _HEADER.pack(_MAGIC, len(data), number, self.use, len(offsets), self.source.encode())
        # One write, so that records never mix. If it fails, the find still travels by AFL++'s own sync.
        with contextlib.suppress(OSError), self.log.open("ab", buffering=0) as file:
            file.write(header + struct.pack(f"={len(offsets)}I", *offsets) + data)


def renew(log: Path) -> None:
    """Start a log, or replace a full one. A reader finishes the file that it has open before it moves on."""
    if not log.exists() or log.stat().st_size > MAX_LOG_BYTES:
        write_atomically(log, b"")
