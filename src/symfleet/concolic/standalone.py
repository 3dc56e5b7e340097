"""A program that is run by hand with SYMCC_OUTPUT_DIR set turns into this, with SymCC's user interface.

The program runs once, with its own arguments, output and exit status. Then its trace is solved.
"""

import contextlib
import os
import signal
import stat
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import numpy as np

from symfleet.concolic.layout import MAX_NODES
from symfleet.concolic.results import BRANCH_MAP_KEYS, Candidate
from symfleet.concolic.settings import EngineSettings, Seconds, SolverName
from symfleet.concolic.trace import SharedTrace
from symfleet.concolic.warm import warm_engine
from symfleet.errors import SymfleetError

FAILURE = 125
MAP_HEADER = b"symfleet branch map 1\n\0\0"
_SWITCH_WORDS = {"on": "1", "yes": "1", "off": "0", "no": "0"}


class Variables(msgspec.Struct, rename="upper", kw_only=True):
    symcc_output_dir: str
    symcc_input_file: str | None = None
    symcc_memory_input: bool = False
    symcc_no_symbolic_input: bool = False
    symcc_log_file: str | None = None
    symcc_afl_coverage_map: str | None = None
    symcc_enable_linearization: bool = True
    symcc_gc_threshold: Annotated[int, msgspec.Meta(gt=0)] = MAX_NODES
    symcc_timeout: Seconds | None = None
    symfleet_solver: SolverName = EngineSettings().solver
    symfleet_solver_timeout: Seconds = 2.0
    symfleet_smtlib: str | None = None

    @property
    def input_name(self) -> str | None:
        return None if self.symcc_memory_input else self.symcc_input_file or "-"


def read_variables(environment: Mapping[str, str]) -> Variables:
    switches = {field.encode_name for field in msgspec.structs.fields(Variables) if field.type is bool}
    given = {
        name: _SWITCH_WORDS.get(value.lower(), value) if name in switches else value
        for name, value in environment.items()
        if value and name.startswith(("SYMCC_", "SYMFLEET_"))
    }
    try:
        variables = msgspec.convert(given, Variables, strict=False)
    except msgspec.ValidationError as error:
        raise SymfleetError(f"bad environment variable: {error}") from error
    if variables.symcc_memory_input and variables.symcc_input_file:
        raise SymfleetError("SYMCC_MEMORY_INPUT and SYMCC_INPUT_FILE are both set; unset one")
    return variables


def _rewindable_stdin() -> BinaryIO:
    """Input is known by its offset, which a pipe or a terminal does not have."""
    if stat.S_ISREG(os.fstat(0).st_mode):
        return sys.stdin.buffer
    copy = os.fdopen(os.memfd_create("stdin"), "w+b")
    copy.write(sys.stdin.buffer.read())
    copy.seek(0)
    return copy


def run_traced(
    binary: str, command: list[str], variables: Variables, trace: SharedTrace
) -> tuple[int, bytes]:
    """The program's exit status and its input."""
    name = variables.input_name
    stdin = _rewindable_stdin() if name == "-" else None
    data = Path(f"/proc/self/fd/{stdin.fileno()}" if stdin else name).read_bytes() if name else b""
    trace.reset(variables.symcc_gc_threshold, back_off=variables.symcc_enable_linearization)
    program = subprocess.Popen(
        command, executable=binary, stdin=stdin, env=os.environ | trace.environment(name), close_fds=False
    )
    # `timeout` and Ctrl-C end the program, whose trace so far is still solved.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: program.send_signal(number))
    try:
        program.wait(variables.symcc_timeout and variables.symcc_timeout / 2)
    except subprocess.TimeoutExpired:
        program.kill()
    status = program.wait()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    return status, data if name else trace.record["memory_input"][
        : trace.counts["memory_input_bytes"]
    ].tobytes()


def write_candidates(folder: Path, candidates: Iterable[Candidate]) -> list[str]:
    """Numbers go on from the files already there. Returns a line for each new one."""
    taken = [int(number) for file in folder.iterdir() if (number := file.name.partition("-")[0]).isdecimal()]
    lines = []
    for number, candidate in enumerate(candidates, max(taken, default=-1) + 1):
        name = f"{number:06d}{'' if candidate.exact else '-optimistic'}"
        (folder / name).write_bytes(candidate.data)
        lines.append(f"{name}: branch {candidate.position}, by {candidate.rung}")
    return lines


def solve(trace: SharedTrace, data: bytes, variables: Variables, started: float) -> list[str]:
    """Returns the lines of the log."""
    # Importing Numba takes most of a short run, so a run with nothing to solve does without.
    from symfleet.concolic.branch_map import BranchMap
    from symfleet.concolic.ladder import Ladder, usual_rungs
    from symfleet.concolic.smtlib import path_constraints

    settings = EngineSettings(
        solver=variables.symfleet_solver, solver_timeout=variables.symfleet_solver_timeout
    )
    deadline = (
        started + variables.symcc_timeout if variables.symcc_timeout else time.monotonic() + settings.timeout
    )
    branches, counters = BranchMap(), Counter[str]()
    map_file = Path(variables.symcc_afl_coverage_map) if variables.symcc_afl_coverage_map else None
    if map_file and map_file.exists() and (stored := map_file.read_bytes()).startswith(MAP_HEADER):
        count = (len(stored) - len(MAP_HEADER)) // 4
        branches.merge(np.frombuffer(stored, np.uint32, count, len(MAP_HEADER)) % BRANCH_MAP_KEYS)
    ladder = Ladder(usual_rungs(settings, rationed=False), branches, seed=0)
    candidates = ladder.climb(trace.record, data, 0, started, deadline, counters)
    lines = write_candidates(Path(variables.symcc_output_dir), candidates)
    if map_file:
        map_file.write_bytes(MAP_HEADER + np.flatnonzero(branches.flags).astype(np.uint32).tobytes())
    if variables.symfleet_smtlib:
        Path(variables.symfleet_smtlib).write_text(path_constraints(ladder.path))
    summary = f"{len(lines)} new inputs from {counters['branches']} symbolic branches"
    if not lines:
        summary += (
            f": {counters['goals']} of their sides were not yet in the map, and none of those was solved"
        )
    return [*lines, *(f"{name}: {count}" for name, count in sorted(counters.items())), summary]


def run(binary: str, command: list[str]) -> int:
    variables = read_variables(os.environ) if os.environ["SYMCC_OUTPUT_DIR"] else None
    if variables is None or variables.symcc_no_symbolic_input:
        del os.environ["SYMCC_OUTPUT_DIR"]
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(binary, command)
    Path(variables.symcc_output_dir).mkdir(parents=True, exist_ok=True)
    warm_engine()
    started = time.monotonic()
    with contextlib.closing(SharedTrace()) as trace:
        os.set_inheritable(trace.fd, True)
        status, data = run_traced(binary, command, variables, trace)
        silence = trace.silence(variables.input_name)
        log = [f"no new inputs: {silence}"] if silence else solve(trace, data, variables, started)
        if variables.symcc_log_file:
            counts = [f"{name}: {count}" for name, count in sorted(trace.counters().items())]
            Path(variables.symcc_log_file).write_text("\n".join([*counts, *log, ""]))
    print(f"symfleet: {log[-1]}", file=sys.stderr, flush=True)
    return status


def main() -> None:
    try:
        status = run(sys.argv[1], sys.argv[2:])
    except (SymfleetError, OSError) as error:
        print(f"symfleet: {error}", file=sys.stderr, flush=True)
        status = FAILURE
    if status < 0:
        with contextlib.suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    # Taking Numba's compiler apart again would add a tenth to a short run.
    os._exit(status)


if __name__ == "__main__":
    main()
