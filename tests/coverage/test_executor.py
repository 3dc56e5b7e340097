import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from symfleet.coverage.executor import AflExecutor
from symfleet.errors import SymfleetError
from symfleet.program import Outcome, Program

SOURCE = Path(__file__).with_name("letters.c")


@pytest.fixture(scope="module")
def builds(afl_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("letters")
    for name in ("FORKING", "PERSISTENT"):
        subprocess.run([afl_folder / "afl-clang-fast", f"-D{name}", SOURCE, "-o", folder / name], check=True)
    return folder


@pytest.fixture(params=[("FORKING", ()), ("FORKING", ("@@",)), ("PERSISTENT", ("@@",))], ids=str)
def executor(request, builds, tmp_path):
    name, arguments = request.param
    with AflExecutor(Program(builds / name, arguments), tmp_path) as opened:
        yield opened


def counts_of(executor, data):
    assert executor.run(data, 10) is Outcome.OK
    return {int(edge): int(executor.counts[edge]) for edge in executor.counts.nonzero()[0]}


def test_counts_depend_on_the_input_alone(executor):
    first = counts_of(executor, b"aab")
    assert counts_of(executor, b"bbbbbbbbbbb") != first
    # More runs than one persistent process does.
    assert all(counts_of(executor, b"aab") == first for _ in range(12))


def test_it_goes_on_after_a_crash_and_after_a_hang(executor):
    usual = counts_of(executor, b"ab")
    assert (executor.run(b"!", 10), executor.signal) == (Outcome.CRASH, signal.SIGABRT)
    assert counts_of(executor, b"ab") == usual
    assert executor.run(b"~", 0.05) is Outcome.HANG
    assert counts_of(executor, b"ab") == usual


def test_counts_equal_those_of_afl_showmap(afl_folder, builds, tmp_path):
    data, binary = b"abaaaaaaab", builds / "FORKING"
    subprocess.run([afl_folder / "afl-showmap", "-qr", "-o", tmp_path / "map", "--", binary], input=data)
    shown = dict(map(int, line.split(":")) for line in (tmp_path / "map").read_text().split())
    shown.pop(0, None)
    with AflExecutor(Program(binary), tmp_path) as executor:
        assert counts_of(executor, data) == shown


def test_an_uninstrumented_binary_is_refused(tmp_path):
    with pytest.raises(SymfleetError, match=r"no AFL\+\+ instrumentation"):
        AflExecutor(Program(Path(shutil.which("true"))), tmp_path)
