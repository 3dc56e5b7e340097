"""The external engine, on a symfleet-cc build run by itself and on scripts that misbehave as SymCC can."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symfleet.build.catalog import Catalog
from symfleet.campaign.finds import finds
from symfleet.concolic.external import ExternalEngine
from symfleet.concolic.settings import MAX_EFFORT, EngineSettings
from symfleet.errors import SymfleetError
from symfleet.program import Outcome, Program
from symfleet.study.config import parse_config
from symfleet.study.plan import Plan

BIN = Path(sys.executable).parent
TARGETS = Path(__file__).parents[2] / "targets"
GATE = r"""
#include <stdio.h>
int main(int argc, char **argv) {
  unsigned word = 0;
  fread(&word, sizeof word, 1, argc > 1 ? fopen(argv[1], "rb") : stdin);
  if (word * 0x9e3779b1u == 0x6b636f6cu * 0x9e3779b1u) puts("open");
}
"""


@pytest.fixture(scope="module")
def gate(tmp_path_factory, afl_folder):
    folder = tmp_path_factory.mktemp("gate")
    (folder / "gate.c").write_text(GATE)
    for compiler, name in ((BIN / "symfleet-cc", "symcc"), (afl_folder / "afl-clang-fast", "afl")):
        subprocess.run([compiler, "-O0", "-w", "gate.c", "-o", name], cwd=folder, check=True)
    return folder


def scripted(folder, body):
    script = folder / "script"
    script.write_text(f'#!/bin/sh\ncd "$SYMCC_OUTPUT_DIR"; map=$SYMCC_AFL_COVERAGE_MAP\n{body}\n')
    script.chmod(0o755)
    return ExternalEngine(Program(script), EngineSettings(), folder)


def made(exploration):
    return [candidate.data for candidate in exploration.candidates]


def explore(gate, out, *options, program="symcc"):
    (seeds := out.with_name("seeds")).mkdir(exist_ok=True)
    (seeds / "one").write_bytes(b"xxxx tail")
    words = ["-i", seeds, "-o", out, "--np", "2", "--oversubscribe", "--engine", "external", *options]
    command = [BIN / "symfleet", "explore", *words, "--", gate / program, "@@"]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_the_branch_map_is_kept_for_effort_0_alone(gate, tmp_path, monkeypatch):
    monkeypatch.setenv("SYMCC_INPUT_FILE", "left over in the shell")
    with ExternalEngine(Program(gate / "symcc"), EngineSettings(timeout=120), tmp_path) as engine:
        assert b"lock tail" in made(engine.explore(b"xxxx tail"))
        again = engine.explore(b"lock tail")
        assert (made(again), again.silence) == ([], None)
        assert b"lock tail" in made(engine.explore(b"xxxx tail", effort=1))


def test_a_fleet_runs_it(gate, tmp_path):
    run = explore(gate, tmp_path / "out put", "--afl-binary", gate / "afl", "--max-items", "1")
    assert run.returncode == 0, run.stderr
    [find] = (find for find in finds(tmp_path / "out put") if find.source != "seed")
    assert find.path.read_bytes() == b"lock tail"
    assert "op:external" in find.path.name


def test_mistakes_are_refused_before_the_campaign_starts(gate, tmp_path):
    out = tmp_path / "out"
    assert "cannot tell which inputs are new" in explore(gate, out).stderr
    assert "is no SymCC build" in explore(gate, out, "--afl-binary", gate / "afl", program="afl").stderr
    assert not out.exists()


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(parent=st.binary(max_size=8), head=st.binary(max_size=12))
def test_an_output_gets_its_parents_tail_back(tmp_path, parent, head):
    (tmp_path / "head").write_bytes(head)
    with scripted(tmp_path, "cp ../head 000000; cp ../head 000001") as engine:
        found = made(engine.explore(parent))
    assert len(found) == (not parent.startswith(head))
    for data in found:
        assert (data[: len(head)], data[len(head) :]) == (head, parent[len(head) :])


def test_optimistic_outputs_are_not_exact_and_a_crash_keeps_both(tmp_path):
    with scripted(tmp_path, "printf a >000000; printf b >000001-optimistic; kill -SEGV $$") as engine:
        exploration = engine.explore(b"xy")
        assert exploration.outcome is Outcome.CRASH
        found = [candidate[:3] for candidate in exploration.candidates]
    assert found == [(b"ay", True, "external"), (b"by", False, "optimistic")]


def test_a_time_out_keeps_the_outputs_and_the_last_whole_map_and_leaves_no_process(tmp_path):
    body = """case $(cat) in
        first) printf whole >"$map" ;;
        hang) printf w >"$map"; printf H >000000; flock ../held sleep 600 ;;
        *) cp "$map" 000000 ;;
    esac"""
    with scripted(tmp_path, body) as engine:
        engine.explore(b"first")
        exploration = engine.explore(b"hang", seconds=1)
        assert (exploration.outcome, made(exploration)) == (Outcome.HANG, [b"Hang"])
        assert made(engine.explore(b"")) == [b"whole"]
    assert (tmp_path / "held").exists()
    subprocess.run(["flock", "--timeout", "30", tmp_path / "held", "true"], check=True)


def test_only_the_top_effort_goes_without_back_off(tmp_path):
    with scripted(tmp_path, "printf $SYMCC_ENABLE_LINEARIZATION >000000") as engine:
        assert [made(engine.explore(b"", effort)) for effort in (0, MAX_EFFORT)] == [[b"1"], [b"0"]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [("", "no branch that depends on standard input"), ("exit 127", "runtime library"), ("kill $$", "crash")],
)
def test_a_run_that_makes_nothing_says_why(tmp_path, body, cause):
    with scripted(tmp_path, body) as engine:
        assert cause in engine.explore(b"x").silence


def planned(symcc, study, **top):
    study = {"targets": ["png"], "arms": ["afl", "hybrid"], "np": [2], "rounds": 1} | study
    config = {"name": "test", "run": ["main"], "studies": {"main": study}, "symcc": symcc} | top
    plan = Plan(parse_config(config), Catalog([TARGETS], config), 2, ())
    return {design.arm: design for design in plan.designs.values()}


def test_a_study_compiles_the_symcc_variant_alone_with_the_users_symcc(tmp_path):
    for name in ("symcc", "sym++", "libsymcc.so"):
        (tmp_path / name).write_text(name)
    symcc = str(tmp_path)
    usual, external = planned(symcc, {}), planned(symcc, {"engine": "external"})
    design = external["hybrid"]
    assert design.build.variant("symcc").compiler(cxx=False) == tmp_path / "symcc"
    run = design.settings(tmp_path)
    assert (run.engine.engine, run.program.binary.parent.name) == ("external", "engine=external")
    assert usual["afl"].name == external["afl"].name and usual["hybrid"].name != design.name
    assert planned(symcc, {}, engine="external")["hybrid"].name == design.name
    assert planned(symcc, {"settings": {"theirs": {"engine": "external"}}})["hybrid"].name == design.name

    tree = design.build.compiled("symcc")[0]
    assert Catalog([TARGETS], {"symcc": symcc}).compiled(tree.folder) == tree
    (tmp_path / "libsymcc.so").write_text("rebuilt")
    assert planned(symcc, {"engine": "external"})["hybrid"].name != design.name


@pytest.mark.parametrize(("symcc", "remedy"), [(None, "Set `symcc`"), ("targets", "has no symcc")])
def test_a_study_without_symcc_says_so(symcc, remedy):
    with pytest.raises(SymfleetError, match=remedy):
        planned(symcc, {"engine": "external"})
