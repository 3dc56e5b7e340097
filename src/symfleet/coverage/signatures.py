"""What AFL++'s compiler left in a binary, read as afl-fuzz reads it."""

import mmap
from pathlib import Path
from typing import NamedTuple

from symfleet.errors import SymfleetError


class Signatures(NamedTuple):
    persistent: bool
    deferred: bool


def read_signatures(binary: Path) -> Signatures:
    """Refuses a binary that AFL++ did not instrument."""
    try:
        with binary.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image:
            instrumented, persistent, deferred = (
                image.find(mark) >= 0
                for mark in (b"__AFL_SHM_ID", b"##SIG_AFL_PERSISTENT##", b"##SIG_AFL_DEFER_FORKSRV##")
            )
    except (OSError, ValueError) as error:
        raise SymfleetError(f"cannot read the AFL++ binary {binary}: {error}") from error
    if not instrumented:
        raise SymfleetError(
            f"{binary} has no AFL++ instrumentation. Build it with afl-clang-fast, "
            "and check that it has not changed places with the symfleet-cc build."
        )
    return Signatures(persistent, deferred)
