"""Runs the commands of a build step, and keeps what they print."""

import contextlib
import os
import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from symfleet.build.conda import toolchain_variables
from symfleet.errors import SymfleetError

_QUOTED_LINES = 15
# These would change a binary without changing its digest.
_IGNORED_VARIABLES = ("CC", "CXX", "CPP", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS", "MAKEFLAGS")
_IGNORED_PREFIXES = ("AFL_", "SYMCC_")


def clean_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in (os.environ | toolchain_variables()).items()
        if name not in _IGNORED_VARIABLES and not name.startswith(_IGNORED_PREFIXES)
    }


@dataclass(frozen=True)
class Log:
    file: Path

    def note(self, line: str) -> None:
        with self.file.open("a") as stream:
            print(line, file=stream)

    def succeeds(
        self, command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
    ) -> bool:
        self.note(f"$ {shlex.join(map(str, command))}")
        with self.file.open("a") as stream:
            try:
                finished = subprocess.run(
                    command,
                    cwd=folder,
                    env={**clean_environment(), **(environment or {})},
                    stdin=subprocess.DEVNULL,
                    stdout=stream,
                    stderr=stream,
                )
            except OSError as error:
                raise SymfleetError(
                    f"cannot run {command[0]}: {error.strerror}. `symfleet doctor` says what to install."
                ) from error
        return finished.returncode == 0

    def run(
        self, command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
    ) -> None:
        if not self.succeeds(command, folder, environment):
            ending = "\n".join(self.file.read_text(errors="replace").splitlines()[-_QUOTED_LINES:])
            raise SymfleetError(f"{ending}\n{Path(command[0]).name} failed. The whole log is {self.file}")


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Ends on a SymfleetError with its message, where Snakemake would print a traceback. Also a decorator."""
    try:
        yield
    except SymfleetError as error:
        raise SystemExit(f"error: {error}") from None


@contextlib.contextmanager
def step(log_file: str) -> Iterator[Log]:
    """One job of the workflow, with an empty log."""
    log = Log(Path(log_file).absolute())
    log.file.write_text("")
    with explained():
        try:
            yield log
        except SymfleetError as error:
            log.note(f"error: {error}")
            raise
