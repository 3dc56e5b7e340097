"""Writing files so that a reader, or a resumed campaign, never sees half of one."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from symfleet.errors import SymfleetError

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(data)
    draft.replace(path)


def write_json(path: Path, value: object) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def read_json(path: Path, kind: type[T], format_version: int) -> T:
    text = path.read_bytes()
    try:
        check_format(path, msgspec.json.decode(text, type=_Versioned).format, format_version)
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, str(error)) from error


def check_format(path: Path, found: int, known: int) -> None:
    if found != known:
        raise SymfleetError(
            f"{path} has format {found}, and this symfleet reads format {known}. "
            "Use the version that wrote it, or another output folder."
        )


def damaged(path: Path, why: str) -> SymfleetError:
    return SymfleetError(
        f"{path} is damaged ({why}). Start a campaign in a new folder, with this one's queue as its seeds."
    )


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def explain(error: SymfleetError | OSError) -> str:
    """One line for the user, which any encoder accepts whatever bytes a path in it holds."""
    text = str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        text = f"the disk is full ({error}). Free some space, then run the same command to resume."
    return text.encode(errors="replace").decode()


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """What the operating system refuses is the user's to mend, like any SymfleetError."""
    try:
        yield
    except OSError as error:
        raise SymfleetError(explain(error)) from error
