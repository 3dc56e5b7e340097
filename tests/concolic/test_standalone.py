"""A program run by hand has SymCC's interface, and says why when it makes nothing."""

import os
import signal
import subprocess

import pytest
import z3

MAGIC = b"\xde\xc0\xed\x5e"


@pytest.fixture
def run(compiled, tmp_path):
    """run(mode, *arguments, stdin, **variables) gives the finished process, and the outputs by name."""

    def run(*arguments, stdin=b"abcdefgh", **variables):
        out = tmp_path / "out"
        environment = os.environ | {"SYMCC_OUTPUT_DIR": str(out)} | {k: str(v) for k, v in variables.items()}
        command = [compiled("by_hand.c", "-O1"), *arguments]
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, cwd=tmp_path)
        return done, {file.name: file.read_bytes() for file in sorted(out.glob("*"))}

    return run


def test_outputs_keep_the_tail_and_the_program_keeps_its_output_and_status(run):
    done, outputs = run("stdin")
    assert (done.returncode, done.stdout) == (3, b"no\n")
    assert MAGIC + b"efgh" in outputs.values()
    assert [name[:6] for name in outputs] == [f"{number:06d}" for number in range(len(outputs))]


def test_a_second_run_overwrites_nothing_and_a_map_skips_what_is_solved(run, tmp_path):
    first = run("stdin", SYMCC_AFL_COVERAGE_MAP=tmp_path / "map")[1]
    assert run("stdin", SYMCC_AFL_COVERAGE_MAP=tmp_path / "map")[1] == first
    again = run("stdin", stdin=b"12345678")[1]
    assert first.items() < again.items()


def test_an_impossible_branch_gives_an_optimistic_output(run):
    assert any(name.endswith("-optimistic") and data[:4] == MAGIC for name, data in run("guarded")[1].items())


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_input_file_is_known_under_another_name(run, tmp_path, link):
    (tmp_path / "input").write_bytes(b"abcd")
    link(tmp_path / "input", tmp_path / "other")
    assert MAGIC in run("file", "other", SYMCC_INPUT_FILE="input")[1].values()


def test_memory_input(run):
    assert b"xy" + MAGIC in run("memory", SYMCC_MEMORY_INPUT=1)[1].values()


def test_no_symbolic_input(run):
    done, outputs = run("stdin", SYMCC_NO_SYMBOLIC_INPUT="on")
    assert (done.returncode, done.stderr, outputs) == (3, b"", {})


@pytest.mark.parametrize(
    ("mode", "variables", "ending"),
    [("crash", {}, signal.SIGSEGV), ("hang", {"SYMCC_TIMEOUT": 6}, signal.SIGKILL)],
)
def test_the_trace_survives_the_program(run, mode, variables, ending):
    done, outputs = run(mode, **variables)
    assert done.returncode == -ending
    assert MAGIC + b"efgh" in outputs.values()


def test_log_and_smtlib(run, tmp_path):
    run("guarded", SYMCC_LOG_FILE="log", SYMFLEET_SMTLIB="path.smt2", SYMFLEET_SOLVER="z3")
    assert "by inversion" in (tmp_path / "log").read_text()
    solver = z3.Solver()
    solver.from_file(str(tmp_path / "path.smt2"))
    assert solver.check() == z3.sat
    assert solver.check(z3.BitVec("byte0", 8) != ord("a")) == z3.unsat


def test_back_off_and_the_node_limit_can_be_set(run, tmp_path):
    def counts(**variables):
        run("loop", SYMCC_LOG_FILE="log", **variables)
        lines = (line.split(": ") for line in (tmp_path / "log").read_text().splitlines())
        return {line[0]: int(line[1]) for line in lines if line[0].startswith("trace.")}

    usual = counts()
    assert usual["trace.backed_off"] > 0
    assert counts(SYMCC_ENABLE_LINEARIZATION=0)["trace.nodes"] > 2 * usual["trace.nodes"]
    assert counts(SYMCC_GC_THRESHOLD=100)["trace.nodes"] == 100


@pytest.mark.parametrize(
    ("arguments", "variables", "reason"),
    [
        (["nothing"], {}, "read nothing from standard input"),
        (["file", "/etc/passwd"], {}, "the program read /etc/passwd"),
        (["stdin"], {"SYMCC_INPUT_FILE": "/etc/passwd"}, "the program read standard input"),
        (["no-branch"], {}, "no branch depends on it"),
        (["overwritten"], {}, "no branch depends on"),
        (["unmodelled"], {}, "no model: a64l"),
        (["stdin"], {"SYMCC_MEMORY_INPUT": 1}, "did not call symcc_make_symbolic"),
        (["stdin"], {"SYMFLEET_SOLVER_TIMEOUT": "soon"}, "SYMFLEET_SOLVER_TIMEOUT"),
        (["stdin"], {"SYMCC_INPUT_FILE": "missing"}, "No such file or directory: 'missing'"),
    ],
)
def test_silence_is_explained(run, arguments, variables, reason):
    done, outputs = run(*arguments, **variables)
    assert reason in done.stderr.decode()
    assert not outputs
