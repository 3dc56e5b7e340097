"""Many inputs in one process, each traced as if it were the first."""

import subprocess

import pytest

from symfleet.concolic.engine import Engine
from symfleet.concolic.settings import EngineSettings
from symfleet.program import Outcome, Program


@pytest.fixture
def engine(compiled, tmp_path):
    program = Program(compiled("persistent.c", "-O0"), ("@@",))
    with Engine(program, EngineSettings(multi_solve=0, solver_component="exact"), tmp_path, 1) as started:
        yield started


def candidates(engine):
    return {each.data for each in engine.explore(b"aaaaaaaa", effort=1).candidates if len(each.data) == 8}


def test_a_later_run_has_no_labels_of_an_earlier_one(engine):
    assert candidates(engine) == candidates(engine) == {b"caaaaaaa", b"haaaaaaa", b"axaaaaaa"}


@pytest.mark.parametrize(("data", "outcome"), [(b"c", Outcome.CRASH), (b"h", Outcome.HANG)])
def test_runs_go_on_after_the_process_is_lost(engine, data, outcome):
    first = candidates(engine)
    assert engine.observe(data, 0.3)[0] is outcome
    assert candidates(engine) == first


def test_outside_the_engine_the_loop_runs_once(compiled, tmp_path):
    (tmp_path / "input").write_bytes(b"aa")
    subprocess.run([compiled("persistent.c", "-O0"), tmp_path / "input"], check=True, timeout=20)
