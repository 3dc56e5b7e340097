import os
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from symfleet.build.variants import VARIANTS
from symfleet.coverage.executor import AflExecutor
from symfleet.program import Program


def run(binary, *arguments, folder, data=b""):
    environment = {"LLVM_PROFILE_FILE": str(folder.parent / "profile")}
    return subprocess.run([binary, *arguments], input=data, capture_output=True, cwd=folder, env=environment)


@pytest.fixture
def empty(tmp_path):
    (folder := tmp_path / "empty").mkdir()
    return folder


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=10)
@given(piece=st.binary(max_size=8), repeats=st.integers(1, 30_000))
@example(piece=b"", repeats=1)
@example(piece=b"a", repeats=1 << 16)
def test_a_harness_gets_the_same_bytes_from_files_and_pipes(study, tmp_path_factory, variant, piece, repeats):
    folder, binary = tmp_path_factory.mktemp("run"), study.binary(f"echo.{variant}")
    (folder / "input").write_bytes(data := b"." * bool(piece) + (piece * repeats)[1:])
    assert run(binary, folder=folder, data=data).stdout == b"got " + data
    assert run(binary, "input", "input", folder=folder).stdout == (b"got " + data) * 2


def test_a_missing_file_is_an_error(study, empty):
    finished = run(study.binary("echo.afl"), "gone", folder=empty)
    assert (finished.returncode, finished.stderr) == (1, b"gone: No such file or directory\n")


def test_afl_runs_a_harness_in_its_fastest_mode_even_with_a_file_argument(study, tmp_path):
    settings = ("AFL_NO_UI", "AFL_NO_AFFINITY", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES")
    fuzzer = [study.afl / "afl-fuzz", "-i", study.folder / "targets/echo/seeds", "-o", tmp_path, "-E", "100"]
    command = [*fuzzer, "-c", study.binary("echo.cmplog"), "--", study.binary("echo.afl"), "@@"]
    subprocess.run(command, env=os.environ | dict.fromkeys(settings, "1"), capture_output=True, check=True)
    assert "persistent shmem_testcase deferred" in (tmp_path / "default/fuzzer_stats").read_text()


def test_an_input_has_the_same_edges_from_a_file_and_from_shared_memory(study, tmp_path):
    binary, shout, edges = study.binary("echo.afl"), tmp_path / "shout", tmp_path / "edges"
    shout.write_bytes(b"!")
    subprocess.run([study.afl / "afl-showmap", "-q", "-o", edges, "--", binary, shout], check=True)
    with AflExecutor(Program(binary, ("@@",)), tmp_path, keep_first_runs=True) as executor:
        for _ in range(2):
            executor.run(b"!", 5)
            assert executor.counts.nonzero()[0].tolist() == [
                int(line[:6]) for line in edges.read_text().split()
            ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_confined_program_reads_only_its_folder_and_its_input(study, empty, tmp_path, variant):
    (empty / "inside").write_text("open")
    (tmp_path / "outside").write_text("private")

    def show(request):
        (tmp_path / "input").write_text(request)
        finished = run(study.binary(f"show.{variant}"), tmp_path / "input", folder=empty)
        return finished.returncode, finished.stdout

    assert show("inside") == (0, b"open")
    for request in ("../outside", str(tmp_path / "outside"), ">new", ">../new", ">inside"):
        assert show(request) == (1, b"")
    assert (empty / "inside").read_text() == "open"


def test_a_confined_program_still_reads_the_files_that_afl_replaces(study, empty, tmp_path):
    (inputs := tmp_path / "inputs").mkdir()
    (tmp_path / "outside").write_text("private")
    (empty / "inside").write_text("open")
    for name, request in {"a": "inside", "b": "absent", "c": "../outside", "d": "inside"}.items():
        (inputs / name).write_text(request)
    showmap = [study.afl / "afl-showmap", "-q", "-i", inputs, "-o", tmp_path / "maps"]
    subprocess.run([*showmap, "--", study.binary("show.afl"), "@@"], cwd=empty, check=True)
    a, b, c, d = ((tmp_path / "maps" / name).read_text() for name in "abcd")
    assert a == d != b == c
