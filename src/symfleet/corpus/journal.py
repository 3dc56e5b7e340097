"""An append-only file of records, one JSON object a line, after a line that gives the format."""

import os
from pathlib import Path

import msgspec

from symfleet.corpus.files import check_format, damaged, write_atomically
from symfleet.corpus.records import Record

FORMAT = 1


class _Header(msgspec.Struct):
    format: int = FORMAT


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._encode = msgspec.json.Encoder().encode
        if not path.exists():
            write_atomically(path, self._encode(_Header()) + b"\n")
        self._file = path.open("ab")

    def recover(self) -> list[Record]:
        """Read every record, and drop a last line that a kill or a full disk cut short."""
        text = self._path.read_bytes()
        whole = text[: text.rfind(b"\n") + 1]
        header, _, lines = whole.partition(b"\n")
        try:
            check_format(self._path, msgspec.json.decode(header, type=_Header).format, FORMAT)
            records: list[Record] = msgspec.json.Decoder(Record).decode_lines(lines)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise damaged(self._path, str(error)) from error
        self._file.truncate(len(whole))
        return records

    def append(self, record: Record) -> None:
        self._file.write(self._encode(record) + b"\n")

    def flush(self) -> None:
        """From here on the records outlive this process."""
        self._file.flush()

    def close(self) -> None:
        with self._file:
            self._file.flush()
            os.fsync(self._file.fileno())
