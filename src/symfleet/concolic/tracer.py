"""Runs a program that symfleet-cc built, under its fork server. Importing this does not import Numba."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from symfleet.compiler.header import greeting
from symfleet.concolic.layout import MAX_NODES, TRACE_FD_VARIABLE
from symfleet.concolic.settings import WHOLE_INPUT
from symfleet.concolic.trace import SharedTrace
from symfleet.errors import SymfleetError
from symfleet.forkserver import ForkServer, ForkServerError
from symfleet.program import MAX_INPUT_BYTES, Outcome, Program

PROBE_SECONDS = 30.0


class Tracer:
    def __init__(self, program: Program, scratch: Path) -> None:
        input_file = (scratch / "traced-input").absolute()
        self.input_name = "-" if program.reads_stdin else str(input_file)
        with contextlib.ExitStack() as opened:
            self.trace = opened.enter_context(contextlib.closing(SharedTrace()))
            server = ForkServer(program, input_file, self.trace.environment(self.input_name), [self.trace.fd])
            self._server = opened.enter_context(contextlib.closing(server))
            try:
                answer = server.receive()
            except ForkServerError:
                answer = None
            if answer != greeting():
                raise SymfleetError(_why_no_greeting(program.binary, answer))
            self.close = opened.pop_all().close

    def run(self, data: bytes, seconds: float, focus: range | None = WHOLE_INPUT) -> Outcome:
        """The bytes in `focus` are symbolic. With None, only hits are counted."""
        if len(data) > MAX_INPUT_BYTES:
            raise SymfleetError(f"an input of {len(data)} bytes is over the limit of {MAX_INPUT_BYTES}")
        self.trace.reset(MAX_NODES if focus else 0, focus=focus or WHOLE_INPUT)
        self._server.write_input(data)
        return self._server.run(seconds)


def _why_no_greeting(binary: Path, answer: int | None) -> str:
    if TRACE_FD_VARIABLE.encode() not in binary.read_bytes():
        return f"{binary} was not built by symfleet-cc. Build it with CC=symfleet-cc CXX=symfleet-c++"
    if answer is None:
        return f"{binary} ended before its fork server started. Run it by hand to see why"
    return f"{binary} was built by another version of symfleet-cc. Build it again"


class Probe(NamedTuple):
    outcome: Outcome
    input_bytes: int
    branches: int
    silence: str | None


def probe(program: Program, data: bytes, scratch: Path) -> Probe:
    """One traced run, to see whether the input reaches the engine."""
    with contextlib.closing(Tracer(program, scratch)) as tracer:
        outcome, counts = tracer.run(data, PROBE_SECONDS), tracer.trace.counts
        silence = tracer.trace.silence(tracer.input_name)
        return Probe(outcome, int(counts["input_bytes"]), int(counts["events"]), silence)
