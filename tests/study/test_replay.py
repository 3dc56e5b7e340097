from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.build.target import load_target
from symfleet.study.inputs import bench, run_plainly
from symfleet.study.replay import Replay


def replayed(curve):
    return Replay(total_edges=10_000, seed_edges=curve[0][1], inputs=len(curve), curve=curve, faults={})


def test_a_program_sees_the_same_input_path_in_every_replay(tmp_path):
    (script := tmp_path / "echo").write_text('#!/bin/sh\necho "$1" "$(ls)" "$(cat "$1")" >&2\n')
    script.chmod(0o755)
    printed = []
    for _ in range(2):
        with bench(load_target(Path(__file__).parents[1] / "workflow/tiny"), script) as program:
            printed.append(run_plainly(program, [b"content"], {}).stderr)
    assert printed[0] == printed[1]
    assert printed[0].split()[1:] == [b"content"]


def test_the_area_holds_the_last_count_until_the_budget():
    assert replayed([(0, 100), (1.5, 120), (4, 200)]).auc(10) == 150 + 300 + 1200


@given(st.sets(st.floats(0.001, 60), max_size=300))
def test_a_sampled_curve_keeps_its_ends_and_never_runs_ahead(times):
    whole = replayed([(time, 50 + index) for index, time in enumerate([0, *sorted(times)])])
    sampled = replayed(whole.sampled(60, 200))
    assert (sampled.curve[0], sampled.edges) == ((0, 50), whole.edges)
    lag = whole.auc(60) - sampled.auc(60)
    assert lag == pytest.approx(0, abs=1e-3) or 0 < lag <= len(times) * 60 / 200 + 1e-3
