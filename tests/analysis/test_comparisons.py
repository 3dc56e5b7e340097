import pandas as pd
import pytest


@pytest.fixture
def edges(results):
    return lambda rows, **declared: pd.DataFrame(results(rows, **declared).compared(metric="edges"))


def test_pairing_shows_a_small_steady_lead_under_large_differences_between_rounds(edges, trial):
    rows = [trial("afl", r, 100 * r) for r in range(1, 8)]
    rows += [trial("hybrid", r, 100 * r + 5) for r in range(7, 0, -1)]
    [row] = edges(rows).to_dict("records")
    assert (row["arm"], row["baseline"], row["rounds"], row["verdict"]) == ("hybrid", "afl", 7, "better")
    assert (row["mean_difference"], row["ci_low"], row["ci_high"]) == (5, 5, 5)
    assert row["p_value"] == row["p_adjusted"] == pytest.approx(2 / 2**7)


def test_a_failed_round_is_left_unpaired_and_never_counts_as_zero(edges, tables, trial):
    rows = [trial("afl", 1, 100), trial("afl", 2, 900), trial("hybrid", 1, 110)]
    rows += [trial("hybrid", 2, None, status="failed", reason="attempt 2: no disk")]
    [row] = edges(rows).to_dict("records")
    assert (row["rounds"], row["mean_difference"]) == (1, 10)
    _, hybrid = tables("edges", rows)["edges"]
    assert (hybrid["edges"], hybrid["rounds"], hybrid["failed"]) == (110, 1, 1)


def test_rounds_from_different_hardware_are_not_paired(edges, trial):
    rows = [trial("afl", 1, 100), trial("afl", 2, 100), trial("hybrid", 1, 110)]
    assert list(edges([*rows, trial("hybrid", 2, 500, hardware="b")])["mean_difference"]) == [10]


def test_across_builds_only_source_coverage_is_compared(results, trial):
    rows = [
        trial("afl", 1, 100, lines=40),
        trial("afl", 1, 300, lines=90, setting="rich", build="harness=rich"),
    ]
    table = pd.DataFrame(results(rows, baselines=[{"setting": "default"}]).comparisons)
    assert table[["metric", "setting", "mean_difference"]].to_numpy().tolist() == [["lines", "rich", 50]]


def test_a_family_spans_targets_and_np_but_not_arms(edges, trial):
    gains = {"afl": 0, "hybrid": 9, "concolic": -9}
    rows = [
        trial(arm, r, 100 + gain * r, target=target, np=np)
        for arm, gain in gains.items()
        for target in ("t", "u")
        for np in (2, 8)
        for r in range(1, 9)
    ]
    table = edges(rows)
    assert list(table["p_adjusted"]) == pytest.approx([4 * 2 / 2**8] * 8)
    assert set(zip(table["arm"], table["verdict"], strict=True)) == {
        ("hybrid", "better"),
        ("concolic", "worse"),
    }
    assert set(edges([row for row in rows if row["round"] < 8])["verdict"]) == {"too few rounds"}


def test_time_to_target_censors_the_rounds_that_fall_short(tables, trial):
    rows = [trial("afl", r, 100 * r, at=8) for r in (1, 2, 3)]
    rows += [trial("hybrid", 1, 199, at=1), trial("hybrid", 2, 200, at=2), trial("hybrid", 3, 400, at=3)]
    [row] = tables("time_to_target", rows)["time-to-target"]
    assert (row["target_edges"], row["reached"], row["median_seconds"]) == (200, 2, 3)
    assert (row["baseline_reached"], row["baseline_median_seconds"], row["compression"]) == (2, 8, 8 / 3)


def test_a_fault_that_no_round_found_is_still_listed(tables, trial):
    rows = [trial("concolic", 1, 60, found={1: 2.0, 2: 4.0}), trial("concolic", 2, 60, found={1: 6.0})]
    made = tables("faults", rows, planted=(1, 2, 3))
    [found] = made["found"]
    assert (found["faults"], found["faults_percent"], found["faults_in_any_round"]) == (1.5, 50, 2)
    times = [(row["fault"], row["reached"], row["restricted_mean_seconds"]) for row in made["time-to-each"]]
    assert times == [(1, 2, 4), (2, 1, 7), (3, 0, 10)]


def test_a_family_of_the_whole_study_pays_for_every_setting(edges, trial):
    gains = {"default": 0, "a": 5, "b": 7, "c": 9}
    rows = [trial("afl", r, 100 + gain, setting=name) for name, gain in gains.items() for r in range(1, 9)]
    likes = dict.fromkeys("abc", "default")
    assert list(edges(rows, likes=likes)["p_adjusted"]) == [2 / 2**8] * 3
    assert list(edges(rows, likes=likes, family="study")["p_adjusted"]) == [3 * 2 / 2**8] * 3


def test_a_baseline_can_be_of_some_cells_only(edges, trial):
    rows = [trial("afl", 1, 100), trial("afl", 1, 105, setting="control"), trial("hybrid", 1, 120)]
    table = edges(rows, baselines=[{"arm": "afl", "setting": "control", "of": {"arm": "hybrid"}}])
    assert table[["arm", "mean_difference", "points"]].to_numpy().tolist() == [["hybrid", 15, 1.5]]


def test_reaching_the_common_edges_sooner_is_better(results, trial):
    rows = [
        trial(arm, r, edges, at=at)
        for arm, edges, at in (("afl", 90, 8), ("hybrid", 99, 2))
        for r in range(1, 7)
    ]
    [row] = results(rows, metrics=["time_to_common"]).compared(metric="time_to_common")
    assert (row["mean_difference"], row["verdict"]) == (-6, "better")
