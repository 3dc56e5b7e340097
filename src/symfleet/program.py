"""The program under test: how it is called, and how a run of it can end."""

import enum
from dataclasses import dataclass, field
from pathlib import Path

INPUT_MARK = "@@"
# AFL++ skips larger files when it syncs, so nothing larger is worth making.
MAX_INPUT_BYTES = 1 << 20


class Outcome(enum.Enum):
    OK = "ok"
    CRASH = "crash"
    HANG = "hang"


@dataclass(frozen=True)
class Program:
    """A binary and its arguments. `@@` stands for the input file; without it the input is standard input."""

    binary: Path
    arguments: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    """Variables set on top of the caller's own."""
    folder: Path | None = None
    """The working directory, or None for the caller's own."""

    @property
    def reads_stdin(self) -> bool:
        return not any(INPUT_MARK in argument for argument in self.arguments)

    def command(self, input_file: Path) -> list[str]:
        arguments = (argument.replace(INPUT_MARK, str(input_file)) for argument in self.arguments)
        return [str(self.binary.absolute()), *arguments]
