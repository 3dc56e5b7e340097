"""A program that is run by hand with SYMCC_OUTPUT_DIR set turns into this, with SymCC's user interface.

The program runs once, with its own arguments, output and exit status. Then its trace is solved.
"""

import contextlib
import os
import re
import signal
import stat
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import numpy as np

from symfleet.concolic.hints import hints_between, hints_text
from symfleet.concolic.layout import MAX_NODES
from symfleet.concolic.memory_file import memory_file
from symfleet.concolic.orders import Order
from symfleet.concolic.results import BRANCH_MAP_KEYS, Candidate
from symfleet.concolic.settings import EngineSettings, Strategy, about
from symfleet.concolic.trace import SharedTrace
from symfleet.concolic.warm import warm_engine
from symfleet.dictionary import read_dictionary
from symfleet.errors import SymfleetError
from symfleet.variables import with_environment

FAILURE = 125
MAP_HEADER = b"symfleet branch map 1\n\0\0"
SOLVER_SECONDS = 2.0
"""One run has the solver to itself, so it waits longer for a query than a campaign does."""


class Variables(msgspec.Struct, frozen=True, kw_only=True):
    """The variables of a run by hand, beside those of the engine's settings."""

    output_dir: Annotated[
        str, about("The folder for new inputs. Setting it turns solving on.", "SYMCC_OUTPUT_DIR")
    ] = ""
    input_file: Annotated[
        str, about("The symbolic file, if it is not standard input.", "SYMCC_INPUT_FILE")
    ] = ""
    memory_input: Annotated[bool, about("Input comes from `symcc_make_symbolic`.", "SYMCC_MEMORY_INPUT")] = (
        False
    )
    no_symbolic_input: Annotated[bool, about("Run concretely.", "SYMCC_NO_SYMBOLIC_INPUT")] = False
    log_file: Annotated[str, about("Gets the counters, and a line for each new input.", "SYMCC_LOG_FILE")] = (
        ""
    )
    coverage_map: Annotated[str, about("Keeps the branch map between runs.", "SYMCC_AFL_COVERAGE_MAP")] = ""
    back_off: Annotated[bool, about("Back off from hot sites.", "SYMCC_ENABLE_LINEARIZATION")] = True
    max_nodes: Annotated[
        int, msgspec.Meta(gt=0), about("The most nodes in the trace.", "SYMCC_GC_THRESHOLD")
    ] = MAX_NODES
    dictionary: Annotated[str, about("An AFL dictionary.", "SYMCC_DICT")] = ""
    smtlib: Annotated[str, about("Gets the path's constraints as SMT-LIB.", "SYMFLEET_SMTLIB")] = ""

    def __post_init__(self) -> None:
        if self.memory_input and self.input_file:
            raise ValueError("SYMCC_INPUT_FILE is set too; unset one")

    @property
    def input_name(self) -> str | None:
        return None if self.memory_input else self.input_file or "-"


def _rewindable_stdin() -> BinaryIO:
    """Input is known by its offset, which a pipe or a terminal does not have."""
    if stat.S_ISREG(os.fstat(0).st_mode):
        return sys.stdin.buffer
    copy = os.fdopen(memory_file(b"stdin"), "w+b")
    copy.write(sys.stdin.buffer.read())
    copy.seek(0)
    return copy


def run_traced(
    binary: str, command: list[str], name: str | None, trace: SharedTrace, seconds: float | None
) -> tuple[int, bytes]:
    """The program's exit status and its input."""
    stdin = _rewindable_stdin() if name == "-" else None
    data = Path(f"/proc/self/fd/{stdin.fileno()}" if stdin else name).read_bytes() if name else b""
    program = subprocess.Popen(
        command, executable=binary, stdin=stdin, env=os.environ | trace.environment(name), close_fds=False
    )
    # `timeout` and Ctrl-C end the program, whose trace so far is still solved.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: program.send_signal(number))
    try:
        program.wait(seconds)
    except subprocess.TimeoutExpired:
        program.kill()
    status = program.wait()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    return status, data if name else trace.record["memory_input"][
        : trace.counts["memory_input_bytes"]
    ].tobytes()


def write_candidates(folder: Path, parent: bytes, candidates: Iterable[Candidate], hints: bool) -> list[str]:
    """Numbers go on from the files already there. Returns a line for each new one."""
    taken = [int(digits[0]) for file in folder.iterdir() if (digits := re.match("[0-9]+", file.name))]
    lines = []
    for number, candidate in enumerate(candidates, max(taken, default=-1) + 1):
        name = f"{number:06d}{'' if candidate.exact else '-optimistic'}"
        (folder / name).write_bytes(candidate.data)
        if hints:
            (folder / f"{name}.hints").write_text(hints_text(hints_between(parent, candidate.data)))
        lines.append(f"{name}: branch {candidate.position}, by {candidate.rung}")
    return lines


def solve(
    trace: SharedTrace,
    data: bytes,
    variables: Variables,
    settings: EngineSettings,
    tokens: list[bytes],
    deadline: float,
) -> list[str]:
    """Returns the lines of the log."""
    # Importing Numba takes most of a short run, so a run with nothing to solve does without.
    from symfleet.concolic.branch_map import BranchMap
    from symfleet.concolic.ladder import Ladder, usual_rungs, usual_sources
    from symfleet.concolic.rungs.rung import Job
    from symfleet.concolic.smtlib import path_constraints
    from symfleet.concolic.workspace import new_workspace

    branches, counters = BranchMap(), Counter[str]()
    map_file = Path(variables.coverage_map) if variables.coverage_map else None
    if map_file and map_file.exists() and (stored := map_file.read_bytes()).startswith(MAP_HEADER):
        count = (len(stored) - len(MAP_HEADER)) // 4
        branches.merge(np.frombuffer(stored, np.uint32, count, len(MAP_HEADER)) % BRANCH_MAP_KEYS)
    # One run has no finds to learn from.
    strategy: Strategy = "diverse" if settings.solver_component == "diverse" else "exact"
    job = Job(
        new_workspace(0), trace.record, data, branches, 0, strategy, time.monotonic(), deadline, 0, counters
    )
    ladder = Ladder(settings, usual_rungs(settings, rationed=False), usual_sources(settings, tokens, 0, None))
    climb = ladder.climb(job)
    proposals = climb.proposals
    while climb.continuation and time.monotonic() < deadline:
        climb = ladder._replace(sources=()).climb(job, Order(continuation=climb.continuation))
        proposals += climb.proposals
    candidates = (proposal.applied_to(data) for proposal in proposals)
    lines = write_candidates(Path(variables.output_dir), data, candidates, settings.emit_hints)
    if map_file:
        map_file.write_bytes(MAP_HEADER + np.flatnonzero(branches.flags).astype(np.uint32).tobytes())
    if variables.smtlib:
        Path(variables.smtlib).write_text(path_constraints(job.path))
    summary = f"{len(lines)} new inputs from {job.path['event_count']} symbolic branches"
    if not lines:
        summary += (
            f": {counters['goals']} of their sides were not yet in the map, and none of those was solved"
        )
    return [*lines, *(f"{name}: {count}" for name, count in sorted(counters.items())), summary]


def run(binary: str, command: list[str]) -> int:
    variables = with_environment(Variables())
    if not variables.output_dir or variables.no_symbolic_input:
        del os.environ["SYMCC_OUTPUT_DIR"]
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(binary, command)
    settings = with_environment(EngineSettings(solver_timeout=SOLVER_SECONDS))
    tokens = read_dictionary(Path(variables.dictionary)) if variables.dictionary else []
    Path(variables.output_dir).mkdir(parents=True, exist_ok=True)
    warm_engine()
    # Only a limit that the user set may end the program.
    run_limit = settings.timeout / 2 if os.environ.get("SYMCC_TIMEOUT") else None
    with contextlib.closing(SharedTrace()) as trace:
        os.set_inheritable(trace.fd, True)
        trace.reset(variables.max_nodes, variables.back_off, settings.focus)
        started = time.monotonic()
        status, data = run_traced(binary, command, variables.input_name, trace, run_limit)
        deadline = (started if run_limit else time.monotonic()) + settings.timeout
        silence = trace.silence(variables.input_name)
        log = (
            [f"no new inputs: {silence}"]
            if silence
            else solve(trace, data, variables, settings, tokens, deadline)
        )
        if variables.log_file:
            counts = [f"{name}: {count}" for name, count in sorted(trace.counters().items())]
            Path(variables.log_file).write_text("\n".join([*counts, *log, ""]))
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
