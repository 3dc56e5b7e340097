"""What a worker tells the coordinator: one profiled run, and the feedback since its last record."""

import contextlib
from collections import Counter
from typing import Annotated, Generic, TypeVar

import msgspec
import numpy as np

from symfleet.concolic.layout import MAX_EVENTS
from symfleet.value_domains.feedback import MAX_SITES, MAX_VALUES, Feedback, Site
from symfleet.value_domains.sightings import SIGHTING, Sightings

Row = TypeVar("Row")


class Record(msgspec.Struct, Generic[Row], frozen=True):
    executable_sha256: str
    sightings: Annotated[bytes, msgspec.Meta(max_length=MAX_SITES * MAX_VALUES * SIGHTING.itemsize)]
    first_site_cut: Site | None
    """The run had too many sites, and those from this one up were left out."""
    feedback: Annotated[list[Row], msgspec.Meta(max_length=MAX_SITES)]

    @property
    def rows(self) -> Sightings:
        return np.frombuffer(self.sightings, SIGHTING)


# Rows are decoded one by one, so that a broken one takes no other with it.
_decode = msgspec.msgpack.Decoder(Record[msgspec.Raw]).decode
_decode_row = msgspec.msgpack.Decoder(Feedback).decode


def read_record(data: bytes, executable: str, counters: Counter[str]) -> Record[Feedback] | None:
    """The record without its broken feedback rows. None if it is broken itself, or of another program."""
    with contextlib.suppress(msgspec.DecodeError, ValueError):
        record = _decode(data)
        if record.executable_sha256 == executable and _are_possible(record.rows):
            feedback = [row for raw in record.feedback if (row := _read_row(raw))]
            counters["domain.rows_dropped"] += len(record.feedback) - len(feedback)
            return Record(executable, record.sightings, record.first_site_cut, feedback)
    counters["domain.records_dropped"] += 1
    return None


def _read_row(raw: msgspec.Raw) -> Feedback | None:
    try:
        row = _decode_row(raw)
    except msgspec.DecodeError:
        return None
    return row if row.is_conserved else None


def _are_possible(rows: Sightings) -> bool:
    bits = rows["bits"]
    fits = (bits >= 1) & (bits <= 64) & (rows["value"] >> bits == 0)
    return bool((fits & (rows["count"] <= MAX_EVENTS)).all())
