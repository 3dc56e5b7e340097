import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.concolic.settings import EngineSettings
from symfleet.value_domains.admission import Thresholds
from symfleet.value_domains.artifact import verify
from symfleet.value_domains.feedback import MAX_COUNT, MAX_SITES


def test_the_default_thresholds():
    assert Thresholds.of(EngineSettings()) == Thresholds(256, 8, 8, 125_000, 1000)


@given(st.lists(st.dictionaries(st.integers(0, 3), st.sets(st.integers(0, 11), min_size=1)), max_size=8))
def test_a_domain_is_the_few_values_that_the_window_saw_often_enough(new_master, runs):
    master = new_master(window=3, min_observations=4)
    for run in runs:
        master.see(run, times=1)
    seen = {site: [value for run in runs[-3:] for value in run.get(site, ())] for site in range(4)}
    assert master.published() == {
        site: tuple(sorted(set(values)))
        for site, values in seen.items()
        if len(values) >= 4 and len(set(values)) <= 8
    }


def test_a_site_that_some_run_left_out_has_no_domain(master):
    master.see({MAX_SITES + 5: [1]})
    master.see({site: [2] for site in range(MAX_SITES + 9)})
    assert list(master.published()) == list(range(MAX_SITES))


@pytest.mark.parametrize(
    ("outcome", "suppressed"),
    [
        ({}, True),
        ({"queries": 7, "rejects": 100}, False),
        ({"validated": 1}, False),
        ({"queries": 9, "validated": 1}, True),
        ({"queries": 8 * 10**17, "validated": 10**17}, False),
        ({"queries": 8 * 10**17 + 1, "validated": 10**17}, True),
        ({"microseconds": 999}, False),
    ],
)
def test_the_exact_threshold(master, outcome, suppressed):
    master.see({1: [1, 2], 2: [3]}, master.tried(1, (1, 2), **outcome))
    assert master.published() == ({2: (3,)} if suppressed else {1: (1, 2), 2: (3,)})
    assert len(verify(master.latest()).suppressed) == suppressed


def test_a_rate_of_zero_suppresses_nothing(new_master):
    master = new_master(min_validated_ppm=0)
    master.see({1: [1]}, master.tried(1, (1,), queries=1000))
    assert master.published() == {1: (1,)}


def test_the_failures_of_one_domain_say_nothing_about_a_wider_one(master):
    master.see({1: [1]}, master.tried(1, (1,)))
    assert master.published() == {}
    master.see({1: [2]})
    assert master.published() == {1: (1, 2)}


def test_failures_add_up_and_the_domain_returns_when_they_leave_the_window(new_master):
    master, history = new_master(window=3), []
    for feedback in ([master.tried(1, (1,), queries=4, microseconds=500)],) * 2 + ([],) * 2:
        master.see({1: [1]}, *feedback)
        history.append(bool(master.published()))
    assert history == [True, False, False, True]
    assert [master.counters[f"domain.{name}"] for name in ("suppressions", "readmissions")] == [1, 1]
    assert list(master.folder.artifacts()) == [1, 2, 3]


def test_an_overflowed_count_suppresses_nothing(master):
    for _ in range(2):
        master.see({1: [1]}, master.tried(1, (1,), queries=MAX_COUNT))
    assert master.published() == {1: (1,)}
    assert verify(master.latest()).evidence.feedback[0].solver_queries == 2 * MAX_COUNT


@pytest.mark.parametrize(
    "damage",
    [
        {"attempts": 9},
        {"unknown": 1},
        {"validation_failures": 1},
        {"solver_time_us": -1},
        {"sat": "0"},
        {"domain": {"site": 1, "bits": 8, "values": [1, 1]}},
        {"domain": {"site": 1, "bits": 8, "values": [256]}},
        {"domain": {"site": 1, "bits": 0, "values": [0]}},
    ],
)
def test_a_broken_row_is_dropped_and_takes_no_other_with_it(master, damage):
    broken = msgspec.to_builtins(master.tried(1, (1,))) | damage
    master.see({1: [1], 2: [2]}, broken, master.tried(2, (2,)))
    assert (master.published(), master.counters["domain.rows_dropped"]) == ({1: (1,)}, 1)


@given(st.binary(max_size=64))
def test_bytes_that_are_no_record_are_dropped(new_master, data):
    master = new_master()
    master.coordinator.observe(data)
    assert +master.counters == {"domain.records_dropped": 1}
