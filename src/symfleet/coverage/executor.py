"""A client of AFL++'s fork server: one input in, its raw edge counts out."""

import os
import struct
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from symfleet.coverage.segment import Segment
from symfleet.coverage.signatures import read_signatures
from symfleet.errors import SymfleetError
from symfleet.forkserver import ForkServer
from symfleet.program import MAX_INPUT_BYTES, Outcome, Program

MAX_MAP_BYTES = 1 << 23
_HELLO = 0x41464C01
_OPTION_MAP_SIZE = 0x1
_OPTION_SHARED_INPUT = 0x2
_OPTION_DICTIONARY = 0x800
_LENGTH = struct.Struct("=I")
# A sanitizer's report must end the run with a signal, as it does under afl-fuzz.
_SANITIZERS = dict.fromkeys(
    ("ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS"),
    "abort_on_error=1:symbolize=0:detect_leaks=0:allocator_may_return_null=1",
)


class AflExecutor:
    """Runs inputs on one AFL++ binary, in persistent mode and through shared memory where it can.

    The first run in a persistent process also covers the program's lazy set-up. Unless `keep_first_runs`
    is set such a run is repeated, so that coverage depends on the input alone.
    """

    counts: NDArray[np.uint8]
    """The hit counts of the last run, by edge. Slot 0 is no edge, and is always zero."""
    total_edges: int

    def __init__(self, program: Program, scratch: Path, *, keep_first_runs: bool = False) -> None:
        signatures = read_signatures(program.binary)
        self._binary = program.binary
        self._repeats_first_runs = signatures.persistent and not keep_first_runs
        edges, inputs = Segment(MAX_MAP_BYTES), Segment(_LENGTH.size + MAX_INPUT_BYTES)
        environment = {
            name: value for name, value in _SANITIZERS.items() if name not in os.environ | program.environment
        }
        environment |= {
            "__AFL_SHM_ID": str(edges.id),
            "__AFL_SHM_FUZZ_ID": str(inputs.id),
            "AFL_MAP_SIZE": str(MAX_MAP_BYTES),
        }
        if signatures.persistent:
            environment["__AFL_PERSISTENT"] = "1"
        if signatures.deferred:
            environment["__AFL_DEFER_FORKSRV"] = "1"
        self._server = ForkServer(program, scratch / "afl-input", environment)
        try:
            map_size, self._shares_input = self._greet()
        except BaseException:
            self._server.close()
            raise
        self._input = inputs.memory
        self.counts = np.frombuffer(edges.memory, np.uint8, map_size)
        self.total_edges = map_size - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.close()

    @property
    def signal(self) -> int:
        """The signal that ended the last run, or 0."""
        return self._server.signal

    def run(self, data: bytes, seconds: float) -> Outcome:
        """Run the first MAX_INPUT_BYTES of `data`, and kill the run after `seconds`."""
        data = data[:MAX_INPUT_BYTES]
        last_child = self._server.child
        outcome = self._run_once(data, seconds)
        if self._repeats_first_runs and self._server.child != last_child and self._server.child_waits:
            outcome = self._run_once(data, seconds)
        return outcome

    def _run_once(self, data: bytes, seconds: float) -> Outcome:
        if self._shares_input:
            _LENGTH.pack_into(self._input, 0, len(data))
            self._input[_LENGTH.size : _LENGTH.size + len(data)] = data
        else:
            self._server.write_input(data)
        self.counts.fill(0)
        outcome = self._server.run(seconds)
        self.counts[0] = 0
        return outcome

    def _greet(self) -> tuple[int, bool]:
        server = self._server
        if (hello := server.receive()) != _HELLO:
            raise self._unsupported(f"greets with {hello:#x}")
        server.send(hello ^ 0xFFFFFFFF)
        options = server.receive()
        if options & ~(_OPTION_SHARED_INPUT | _OPTION_DICTIONARY) != _OPTION_MAP_SIZE:
            raise self._unsupported(f"asks for the options {options:#x}")
        map_size = server.receive()
        if map_size > MAX_MAP_BYTES:
            raise SymfleetError(
                f"{self._binary} has {map_size} edges, and the limit is {MAX_MAP_BYTES}. "
                "Instrument less of it with AFL_LLVM_ALLOWLIST."
            )
        if options & _OPTION_DICTIONARY:
            server.receive_bytes(server.receive())
        if server.receive() != _HELLO:
            raise self._unsupported("ends its greeting wrongly")
        return map_size, bool(options & _OPTION_SHARED_INPUT)

    def _unsupported(self, what: str) -> SymfleetError:
        return SymfleetError(
            f"the fork server of {self._binary} {what}. Build it with afl-clang-fast of AFL++ 4.20 or later."
        )
