"""Runs a crashing input again, and reads its stack from a sanitizer's report.

A program with no sanitizer of its own gets UBSan's runtime preloaded. With no check compiled in, all that
does is report deadly signals, so no debugger is needed.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections import deque
from pathlib import Path
from typing import NamedTuple

from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError
from symfleet.program import Program

RUN_SECONDS = 10.0
NO_CRASH = "no crash"
_RUNTIME = "libclang_rt.ubsan_standalone-x86_64.so"
_HAS_SANITIZER = re.compile(rb"stack_trace_format|__[amt]san_init|__ubsan_handle_")
_OPTIONS = (
    "log_path=stderr:color=never:symbolize=0:stack_trace_format='symfleet-frame %o %m':"
    "print_stacktrace=1:print_summary=1:report_error_type=1:halt_on_error=1:"
    "detect_leaks=0:allocator_may_return_null=1:"
    + ":".join(f"handle_{name}=2" for name in ("abort", "segv", "sigbus", "sigfpe", "sigill", "sigtrap"))
)
_FRAME = re.compile(r"symfleet-frame (0x[0-9a-f]+) (.+)")
# The first stack is the fault's. Others, such as that of the block's allocation, may follow it.
_FIRST_STACK = re.compile(r"(?:^symfleet-frame .*\n)+", re.MULTILINE)
_SUMMARY = re.compile(r"^SUMMARY: \w+Sanitizer: (\S+)", re.MULTILINE)
_REPORT_LINES = 2000


class Address(NamedTuple):
    module: str
    offset: int


class Ending(NamedTuple):
    kind: str
    """The sanitizer's word, such as `SEGV` or `heap-buffer-overflow`, or what else happened."""
    stack: tuple[Address, ...] = ()
    """The innermost call first."""


class Rerunner:
    def __init__(self, program: Program) -> None:
        if not os.access(program.binary, os.X_OK) or not program.binary.is_file():
            raise SymfleetError(
                f"{program.binary} is no executable file. Name the program: symfleet crashes OUT -- PROG @@"
            )
        self._program = program
        self._environment = os.environ | program.environment
        for name in ("ASAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"):
            self._prepend(name, _OPTIONS)
        if not _HAS_SANITIZER.search(program.binary.read_bytes()):
            # LD_PRELOAD splits a path at spaces, and the search path does not.
            self._prepend("LD_PRELOAD", _RUNTIME)
            self._prepend("LD_LIBRARY_PATH", str(_runtime().parent))

    def run(self, file: Path) -> Ending:
        program = self._program
        with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
            # A program may change or delete the file that it is given.
            given, report = shutil.copyfile(file, Path(scratch, "input")), Path(scratch, "report")
            with given.open("rb") as data, report.open("wb") as errors:
                try:
                    status = subprocess.run(
                        program.command(given),
                        stdin=data if program.reads_stdin else subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=errors,
                        cwd=program.folder or scratch,
                        env=self._environment,
                        timeout=RUN_SECONDS,
                    ).returncode
                except subprocess.TimeoutExpired:
                    return Ending(f"no end within {RUN_SECONDS:g} s")
            with report.open("rb") as lines:
                return _ending(os.fsdecode(b"".join(deque(lines, _REPORT_LINES))), status)

    def _prepend(self, name: str, value: str) -> None:
        self._environment[name] = ":".join(filter(None, (value, self._environment.get(name))))


def _ending(report: str, status: int) -> Ending:
    stack, summary = _FIRST_STACK.search(report), _SUMMARY.search(report)
    if not (stack or summary or status < 0):
        return Ending(NO_CRASH)
    kind = summary[1] if summary else signal.strsignal(-status) if status < 0 else None
    frames = _FRAME.findall(stack[0] if stack else "")
    return Ending(kind or "crash", tuple(Address(module, int(offset, 16)) for offset, module in frames))


def _runtime() -> Path:
    asked = subprocess.run([llvm_tool("clang"), f"-print-file-name={_RUNTIME}"], capture_output=True)
    if not (runtime := Path(os.fsdecode(asked.stdout.strip()))).is_file():
        raise SymfleetError(f"clang has no {_RUNTIME}. `symfleet doctor` says what to install.")
    return runtime
