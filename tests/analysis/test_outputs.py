import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symfleet.analysis import scalability

ROUNDS = range(1, 11)
SIZES = np.array([2.0, 8, 32, 128, 190])


def law(single, contention, coherency):
    return single * SIZES / (1 + contention * (SIZES - 1) + coherency * SIZES * (SIZES - 1))


@settings(max_examples=30)
@given(st.floats(1, 1e6), st.floats(0, 0.9), st.floats(0, 0.01))
def test_the_fit_recovers_a_known_law(single, contention, coherency):
    best, resampled = scalability.fit(
        dict(zip(SIZES, law(single, contention, coherency)[:, None], strict=True))
    )
    assert np.ravel(best) == pytest.approx([single, contention, coherency], rel=1e-5, abs=1e-8)
    assert resampled is None


def test_the_fits_intervals_mostly_hold_the_truth_and_two_sizes_give_no_fit():
    random, intervals = np.random.default_rng(0), []
    for _ in range(30):
        rounds = dict(
            zip(SIZES, law(100, 0.02, 1e-4)[:, None] * random.normal(1, 0.05, (5, 20)), strict=True)
        )
        intervals.append(scalability.percentile_interval(scalability.fit(rounds).resampled.peak))
    low, high = np.transpose(intervals)
    assert np.mean((low < 9800**0.5) & (high > 9800**0.5)) >= 0.85
    assert (high - low).max() < 25
    assert scalability.fit({n: rounds[n] for n in (2, 8)}) is None


def test_speed_up_efficiency_and_time_compression(tables, trial):
    rows = [trial("concolic", r, 100, np=2, generated=1000 * r, at=8) for r in (1, 2)]
    rows += [trial("concolic", r, 100, np=8, generated=1500 * r, at=2, elapsed_seconds=5) for r in (1, 2)]
    _, row = tables("scaling", rows)["speed-up"]
    found = [row[name] for name in ("throughput", "speed_up", "efficiency", "compression")]
    assert found == pytest.approx([450, 3, 75, 4])


def test_each_target_is_classed_by_its_interval(tables, trial):
    gains = {
        "effective": (40, 50),
        "marginal": (2, 6),
        "harmful": (-9, -5),
        "no effect": (1, -1),
        "undecided": (40, -40),
    }
    rows = [
        trial(arm, r, 500 + (arm == "hybrid") * gain[r % 2], target=name)
        for name, gain in gains.items()
        for arm in ("afl", "hybrid")
        for r in ROUNDS
    ]
    assert [row["class_np2"] for row in tables("classes", rows)["classes"]] == list(gains)
    few = [row for row in rows if row["round"] < 4]
    assert {row["class_np2"] for row in tables("classes", few)["classes"]} == {"undecided"}


def test_replayed_and_fuzzer_stats_coverage_stay_apart(tables, trial):
    rows = [trial("afl", 1, 200, stats_edges=90, stats_total_edges=900), trial("concolic", 1, 300)]
    made = tables("overview", rows)
    [replayed], [reported] = made["replayed"], made["fuzzer-stats"]
    assert (replayed["seeds"], replayed["afl_default"], replayed["concolic_default"]) == (5, 20, 30)
    assert (reported["afl_default"], "concolic_default" in reported) == (10, False)


def test_an_effect_is_against_the_parent_and_shows_an_idle_feature(tables, trial):
    rows = [trial("afl", 1, 100), trial("hybrid", 1, 110), trial("hybrid", 1, 140, setting="focus")]
    settings = {"default": {}, "focus": {"like": "default", "counter": "focus.narrowed"}}
    made = tables("effects", rows, settings=settings, baselines=[{"arm": "afl", "setting": "default"}])
    parent, child = made["effects-edges"]
    assert (parent["points_over_afl"], "points" in parent) == (1, False)
    assert (child["points_over_afl"], child["points"], child["activity"]) == (4, 3, 0)


def test_pooling_weighs_a_small_target_like_a_large_one(tables, trial):
    edges = {"small": (10, 40), "large": (1000, 500), "empty": (0, 0)}
    rows = [
        trial("hybrid", r, count, target=target, setting=setting)
        for target, counts in edges.items()
        for setting, count in zip(("default", "focus"), counts, strict=True)
        for r in (1, 2)
    ]
    rows += [trial("afl", 1, 7, target="small"), trial("hybrid", 3, 90, target="small", setting="focus")]
    settings = {"default": {}, "focus": {"like": "default"}}
    baselines = [{"arm": "afl", "setting": "default"}]
    [row] = tables("pooled", rows, settings=settings, baselines=baselines)["pooled"]
    assert (row["setting"], row["wins"], row["pairs"]) == ("focus", 2, 4)
    assert (row["worst"], row["best"]) == ("large", "small")
    assert [row["ratio"], row["worst_ratio"], row["best_ratio"]] == pytest.approx([2**0.5, 0.5, 4])
    assert row["ratio_low"] < 1 < row["ratio_high"]


def test_another_split_is_recommended_only_if_it_is_shown_to_be_better(tables, trial):
    gains = {
        "t": {"default": (0, 0), "lucky": (90, -50)},
        "u": {"default": (0, 0), "lucky": (90, -50), "sure": (5, 6)},
    }
    rows = [
        trial("hybrid", r, 500 + gain[r % 2], target=target, setting=name, afl_instances=1, workers=1)
        for target in gains
        for name, gain in gains[target].items()
        for r in ROUNDS
    ]
    made = tables("allocation", rows, baselines=[{"setting": "default"}], family="study")
    assert [row["setting"] for row in made["recommended"]] == ["default", "sure"]


def test_the_profile_comes_from_the_counters(tables, trial):
    counters = {"worker.sync_ns": 1, "worker.send_ns": 1, "worker.explore_ns": 6, "worker.cpu_ns": 99}
    counters |= {"funnel.duplicate_content": 100, "funnel.reported": 30}
    counters |= {"worker.bytes_sent": 800, "worker.messages_sent": 20, "branches": 7}
    rows = [trial("concolic", 1, 60, generated=1000, accepted=10, counters=counters)]
    [phases], [funnel] = tables("phases", rows)["worker-time"], tables("funnel", rows)["funnel"]
    [messages] = tables("messages", rows)["messages"]
    assert (phases["messages"], phases["explore"], phases["idle"]) == (25, 75, 0)
    assert [funnel[f"{stage}_percent"] for stage in ("distinct", "reported", "accepted")] == [90, 3, 1]
    assert (messages["worker_message_bytes"], messages["worker_messages_per_second"]) == (40, 2)


def test_the_headline_sets_the_hybrid_against_the_baseline_and_the_control(tables, trial):
    series = (("afl", "default", 100, 8), ("afl", "control", 110, 8), ("hybrid", "default", 121, 2))
    rows = [trial(arm, r, edges, setting=name, at=at) for arm, name, edges, at in series for r in ROUNDS]
    baselines = [{"arm": "afl", "setting": name} for name in ("default", "control")]
    [row] = tables("headline", rows, baselines=baselines)["summary"]
    found = [row[name] for name in ("afl_default_ratio_low", "afl_control_ratio", "compression")]
    assert found == pytest.approx([1.21, 1.1, 4])
