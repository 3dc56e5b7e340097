"""The files in OUT/value-profile. Only the artifacts end in `.json`."""

import hashlib
import itertools
from pathlib import Path

import msgspec

from symfleet.corpus.files import read_json, write_atomically
from symfleet.errors import SymfleetError
from symfleet.value_domains.artifact import Artifact, sealed
from symfleet.value_domains.feedback import Domain

FORMAT = 1
KEPT_GENERATIONS = 100
MAX_CHECKPOINT_BYTES = 4 << 20


class Current(msgspec.Struct, frozen=True):
    """All that a worker needs of the latest generation."""

    format: int
    generation: int
    executable_sha256: str
    domains: list[Domain]


class _Checkpoint(msgspec.Struct, frozen=True):
    format: int
    records: list[bytes]


class DomainFolder:
    def __init__(self, path: Path, binary: Path) -> None:
        self.path = path
        self.current = path / "current"
        self.checkpoint = path / "checkpoint"
        with binary.open("rb") as file:
            self.executable = hashlib.file_digest(file, "sha256").hexdigest()

    def artifacts(self) -> dict[int, Path]:
        """By generation, oldest first."""
        return dict(
            sorted((int(file.stem), file) for file in self.path.glob("*.json") if file.stem.isdecimal())
        )

    def publish(self, artifact: Artifact) -> None:
        """The artifact comes first, so that no worker uses a domain whose evidence is not on disk."""
        write_atomically(self.path / f"{artifact.generation:06d}.json", sealed(artifact))
        current = Current(FORMAT, artifact.generation, artifact.executable_sha256, artifact.admitted)
        write_atomically(self.current, msgspec.json.encode(current))
        for old in list(self.artifacts().values())[:-KEPT_GENERATIONS]:
            old.unlink()

    def read_current(self) -> Current | None:
        """None if it is missing, damaged or of another program."""
        try:
            current = read_json(self.current, Current, FORMAT)
        except (OSError, SymfleetError):
            return None
        return current if current.executable_sha256 == self.executable else None

    def save(self, newest_first: list[bytes]) -> None:
        """Keeps as many records as fit."""
        count = sum(size <= MAX_CHECKPOINT_BYTES for size in itertools.accumulate(map(len, newest_first)))
        write_atomically(
            self.checkpoint, msgspec.msgpack.encode(_Checkpoint(FORMAT, newest_first[:count][::-1]))
        )

    def saved_records(self) -> list[bytes]:
        """Oldest first. Losing them costs only speed, so a checkpoint that cannot be read has none."""
        try:
            checkpoint = msgspec.msgpack.decode(self.checkpoint.read_bytes(), type=_Checkpoint)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return []
        return checkpoint.records if checkpoint.format == FORMAT else []
