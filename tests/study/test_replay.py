import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.study.replay import Replay


def replayed(curve):
    return Replay(total_edges=10_000, seed_edges=curve[0][1], inputs=len(curve), curve=curve, faults={})


def test_the_area_holds_the_last_count_until_the_budget():
    assert replayed([(0, 100), (1.5, 120), (4, 200)]).auc(10) == 150 + 300 + 1200


@given(st.sets(st.floats(0.001, 60), max_size=300))
def test_a_sampled_curve_keeps_its_ends_and_never_runs_ahead(times):
    whole = replayed([(time, 50 + index) for index, time in enumerate([0, *sorted(times)])])
    sampled = replayed(whole.sampled(60, 200))
    assert (sampled.curve[0], sampled.edges) == ((0, 50), whole.edges)
    lag = whole.auc(60) - sampled.auc(60)
    assert lag == pytest.approx(0, abs=1e-3) or 0 < lag <= len(times) * 60 / 200 + 1e-3
