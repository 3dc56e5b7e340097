"""The attempts at one campaign, as its folder holds them.

An attempt runs in `running/`, which is then renamed to `finished/` or `failed-N/`. No rule has these as
outputs, so Snakemake never deletes them.
"""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from symfleet.analysis.manifest import Machine
from symfleet.corpus.files import read_json, write_json

FORMAT = 1
ATTEMPTS_PER_RUN = 2
_RECORD = "attempt.json"


class Record(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    started: str
    machine: Machine
    versions: dict[str, str]
    interference: float | None = None
    """The share of the campaign's cores that other processes took."""
    failure: str | None = None


@dataclass(frozen=True)
class Attempts:
    folder: Path

    @property
    def running(self) -> Path:
        return self.folder / "running"

    @property
    def finished(self) -> Path:
        return self.folder / "finished"

    @property
    def is_finished(self) -> bool:
        return self.finished.exists()

    @property
    def failed(self) -> list[Path]:
        return sorted(self.folder.glob("failed-*"), key=_number)

    @property
    def runs_given_up(self) -> int:
        """It grows only when a run leaves the campaign failed, which makes the next run try again."""
        return len(self.failed) // ATTEMPTS_PER_RUN

    def close(self, record: Record) -> None:
        """Keep the running attempt for good."""
        home = self.finished
        if record.failure:
            home = self.folder / f"failed-{max(map(_number, self.failed), default=0) + 1}"
            # The message may point to a log, which is about to move.
            failure = record.failure.replace(str(self.running.absolute()), str(home))
            record = msgspec.structs.replace(record, failure=failure)
        self.running.mkdir(exist_ok=True)
        write_json(self.running / _RECORD, record)
        self.running.rename(home)


def read_record(attempt: Path) -> Record:
    return read_json(attempt / _RECORD, Record, FORMAT)


def _number(failed: Path) -> int:
    return int(failed.name.removeprefix("failed-"))
