"""The engine's interface over a program that a real SymCC built, which traces and solves by itself.

Each input is one run of the program, told what to do through SymCC's variables. Importing this does not
import Numba.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.results import Candidate, Exploration
from symfleet.concolic.settings import MAX_EFFORT, EngineSettings
from symfleet.errors import SymfleetError
from symfleet.program import Outcome, Program

NO_NOVELTY = (
    "a SymCC build reports no coverage, so the external engine cannot tell which inputs are new. "
    "Give the program's AFL++ build with --afl-binary."
)
# A program either calls into SymCC's shared runtime, or holds a runtime that reads this variable.
_MARKS = (b"_sym_initialize", b"SYMCC_OUTPUT_DIR")
# Left in the user's shell, these would take the place of the input that the fleet hands over.
_INPUT_VARIABLES = ("SYMCC_INPUT_FILE", "SYMCC_MEMORY_INPUT", "SYMCC_NO_SYMBOLIC_INPUT")
_LOADER_FAILED = 127


def check_symcc_build(binary: Path) -> None:
    image = binary.read_bytes()
    if not any(mark in image for mark in _MARKS):
        raise SymfleetError(
            f"{binary} is no SymCC build, which the external engine needs. Build it with CC=symcc CXX=sym++, "
            "and check that it has not changed places with the AFL++ build."
        )


class PrivateBranchMap:
    """SymCC's own record of the branches that it has tried. Only SymCC can read it, so it is not shared."""

    def __init__(self) -> None:
        self.content = b""

    def take_news(self) -> NDArray[np.uint32]:
        return np.empty(0, np.uint32)

    def merge(self, keys: NDArray[np.uint32]) -> None:
        """The fleet's keys mean nothing to SymCC."""

    def keep(self, content: bytes) -> None:
        # SymCC rewrites the whole file at each new branch, so a run that is killed can leave half of it.
        if len(content) >= len(self.content):
            self.content = content


class ExternalEngine:
    """Effort 0 solves what this worker's branch map lacks, and effort 1 all of the path.

    Below MAX_EFFORT, SymCC backs off from hot blocks, as it does under its own fuzzing helper.
    """

    def __init__(self, program: Program, settings: EngineSettings, scratch: Path) -> None:
        check_symcc_build(program.binary)
        self.branches = PrivateBranchMap()
        self._program = program
        self._timeout = settings.timeout
        self._input = scratch.absolute() / "symcc-input"
        self._map = scratch.absolute() / "symcc-map"
        self._outputs = scratch.absolute() / "symcc-outputs"
        inherited = {**os.environ, **program.environment}
        self._environment = {
            **{name: value for name, value in inherited.items() if name not in _INPUT_VARIABLES},
            **({} if program.reads_stdin else {"SYMCC_INPUT_FILE": str(self._input)}),
            "SYMCC_OUTPUT_DIR": str(self._outputs),
            "SYMCC_AFL_COVERAGE_MAP": str(self._map),
        }

    def explore(self, data: bytes, effort: int = 0, seconds: float | None = None) -> Exploration:
        """The candidates can be read until the next call. A time-out keeps those written so far."""
        self._remove_outputs()
        self._outputs.mkdir()
        self._input.write_bytes(data)
        self._map.write_bytes(b"" if effort else self.branches.content)
        started = time.perf_counter_ns()
        outcome, status = self._run(self._timeout if seconds is None else min(seconds, self._timeout), effort)
        counters = Counter({"stage.external_ns": time.perf_counter_ns() - started})
        files, branch_map = sorted(self._outputs.iterdir()), self._map.read_bytes()
        if not effort:
            self.branches.keep(branch_map)
        counters.update({"external.outputs": len(files), f"external.runs.{outcome.value}": 1})
        silence = None if files or branch_map else self._silence(outcome, status)
        return Exploration(outcome, _candidates(files, data), counters, silence)

    def observe(self, data: bytes, seconds: float) -> NoReturn:
        raise SymfleetError(NO_NOVELTY)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._remove_outputs()

    def _remove_outputs(self) -> None:
        shutil.rmtree(self._outputs, ignore_errors=True)

    def _run(self, seconds: float, effort: int) -> tuple[Outcome, int]:
        program = self._program
        with self._input.open("rb") as stream:
            try:
                process = subprocess.Popen(
                    program.command(self._input),
                    stdin=stream if program.reads_stdin else subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd=program.folder,
                    env={**self._environment, "SYMCC_ENABLE_LINEARIZATION": f"{effort < MAX_EFFORT:d}"},
                    process_group=0,
                )
            except OSError as error:
                raise SymfleetError(f"cannot run {program.binary}: {error.strerror}") from error
        # Popen.wait with a limit polls, which would add up to half again to a run of some milliseconds.
        deadline, timer = time.monotonic() + seconds, threading.Timer(seconds, _kill_group, [process.pid])
        timer.start()
        try:
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        finally:
            timer.cancel()
            # Also after a normal end, since a child that it left behind would go on writing outputs.
            _kill_group(process.pid)
            timer.join()
            status = process.wait()
        if status == -signal.SIGKILL and time.monotonic() >= deadline:
            return Outcome.HANG, status
        return Outcome.CRASH if status < 0 else Outcome.OK, status

    def _silence(self, outcome: Outcome, status: int) -> str:
        if status == _LOADER_FAILED:
            return "the program did not start, as when SymCC's runtime library has moved. Run it by hand"
        if outcome is not Outcome.OK:
            return f"the run ended in a {outcome.value} before SymCC met a branch that depends on the input"
        source = "standard input" if self._program.reads_stdin else "the file that @@ names"
        return (
            f"SymCC met no branch that depends on {source}. Check the program's arguments. SymCC must have "
            "its QSYM back end, and follows input through only a few libc calls, such as read and fread"
        )


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def _candidates(files: list[Path], parent: bytes) -> Iterator[Candidate]:
    seen = {hash(parent)}
    for file in files:
        # SymCC's output ends at the last byte that the program had read.
        head = file.read_bytes()
        data = head + parent[len(head) :]
        if hash(data) not in seen:
            seen.add(hash(data))
            optimistic = file.name.endswith("-optimistic")
            yield Candidate(data, not optimistic, "optimistic" if optimistic else "external")
