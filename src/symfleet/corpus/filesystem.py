"""Checks that a file system can hold a campaign, before anything relies on it."""

import errno
import fcntl
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from symfleet.errors import SymfleetError

_PROBE_NAME = "id:000000,+cov"


def probe_filesystem(folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="probe-", dir=folder) as name:
        first, second = Path(name, _PROBE_NAME), Path(name, "second")
        needs: dict[str, Callable[[], bool]] = {
            "colons in file names, or exclusive creation": lambda: _creates_once(first),
            "hard links": lambda: _links(first, second),
            "renaming over a file": lambda: _replaces(second, Path(name, "third")),
            "file locks": lambda: _locks(first),
        }
        for need, works in needs.items():
            try:
                if works():
                    continue
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise
            raise SymfleetError(
                f"the file system of {folder} lacks {need}. Put the output folder on a local disk, "
                "on NFS, or on Lustre mounted with flock."
            )


def _creates_once(path: Path) -> bool:
    path.touch(exist_ok=False)
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return True
    return False


def _links(existing: Path, link: Path) -> bool:
    os.link(existing, link)
    return link.samefile(existing)


def _replaces(existing: Path, draft: Path) -> bool:
    draft.write_bytes(b"new")
    draft.replace(existing)
    return existing.read_bytes() == b"new"


def _locks(path: Path) -> bool:
    with path.open("ab") as first, path.open("ab") as second:
        return try_lock(first.fileno()) and not try_lock(second.fileno())


def try_lock(descriptor: int, *, shared: bool = False) -> bool:
    """Lock an open file until it is closed in every process that holds it."""
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
