"""Compiled programs, solved end to end. No puzzle falls to luck: the engine must see its condition."""

import re
import signal
import subprocess
from pathlib import Path

import pytest

from symfleet.program import Program

SEED = b"0123456789" * 6
BUILDS = {"O0": ("-O0",), "O2": ("-O2",), "fortified": ("-O2", "-D_FORTIFY_SOURCE=3")}
SOURCES = {"reading.c": BUILDS, "libc.c": BUILDS, "ir.c": ("O0", "O2"), "cxx.cpp": ("O0", "O2")}
PUZZLES = [
    (source, build, name)
    for source, builds in SOURCES.items()
    for build in builds
    for name in re.findall(
        r"^(?:PUZZLE|READER)\((\w+)\)", (Path(__file__).parent / "programs" / source).read_text(), re.M
    )
]


@pytest.mark.parametrize(("source", "build", "name"), PUZZLES)
def test_puzzle_is_solved(compiled, find_crash, tmp_path, source, build, name):
    solution = find_crash(Program(compiled(source, *BUILDS[build]), (name, "@@")), SEED)
    assert solution is not None
    (tmp_path / "solution").write_bytes(solution)
    native = subprocess.run([compiled(source, "-O0", native=True), name, tmp_path / "solution"], check=False)
    assert -native.returncode in (signal.SIGABRT, signal.SIGFPE)
