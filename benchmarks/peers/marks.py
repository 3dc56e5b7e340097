"""The file of marks: one row for each run of a peer."""

import csv
from pathlib import Path
from typing import Literal

import msgspec

from symfleet.errors import SymfleetError


class Mark(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    target: str
    peer: str
    version: str
    setting: str
    cpu_seconds: float
    kept: int
    total_edges: int
    seed_edges: int
    edges: int


def read_marks(file: Path) -> list[Mark]:
    with file.open(newline="", encoding="utf-8-sig") as stream:
        try:
            return msgspec.convert(list(csv.DictReader(stream)), list[Mark], strict=False)
        except (msgspec.ValidationError, UnicodeDecodeError) as error:
            raise SymfleetError(f"{file} is not a file of marks: {error}") from error


def append_mark(file: Path, mark: Mark) -> None:
    with file.open("a", newline="", encoding="utf-8") as stream:
        header = [] if stream.tell() else [Mark.__struct_fields__]
        csv.writer(stream, lineterminator="\n").writerows([*header, msgspec.structs.astuple(mark)])
