import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from symfleet.analysis import statistics
from symfleet.analysis.survival import survival_curve, waiting

# Darwin's pairs of Zea mays, crossed minus self-fertilised, in eighths of an inch. Fisher (The Design of
# Experiments, section 21) counts 1,726 of the 32,768 sign patterns as at least as extreme.
DARWIN = np.array([49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48], float)
samples = st.lists(st.integers(-50, 50), min_size=2, max_size=9).map(lambda values: np.array(values, float))


def test_the_randomisation_test_reproduces_fishers_worked_example():
    assert statistics.randomisation_p(DARWIN, resamples=2**15) == pytest.approx(1726 / 32768)
    assert statistics.randomisation_p(DARWIN) == pytest.approx(1726 / 32768, abs=0.006)


@settings(max_examples=40)
@given(samples)
def test_few_rounds_get_the_exact_p_value(differences):
    sums = np.array(list(itertools.product((-1, 1), repeat=len(differences)))) @ differences
    assert statistics.randomisation_p(differences) == pytest.approx(
        np.mean(abs(sums) >= abs(differences.sum()))
    )


@settings(max_examples=40)
@given(samples, st.integers(-1000, 1000))
def test_the_interval_is_finite_holds_students_and_moves_with_the_data(differences, shift):
    low, high = statistics.mean_interval(differences)
    margin = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences) - 1e-9
    assert -math.inf < low <= differences.mean() - margin
    assert math.inf > high >= differences.mean() + margin
    assert statistics.mean_interval(differences + shift) == pytest.approx(
        (low + shift, high + shift), abs=1e-6
    )


def test_one_round_gives_no_interval_and_no_evidence():
    assert np.isnan(statistics.mean_interval(np.array([7.0]))).all()
    assert statistics.randomisation_p(np.array([7.0])) == 1


def test_the_interval_covers_a_skewed_mean_without_being_needlessly_wide():
    random = np.random.default_rng(0)
    low, high = np.array([statistics.mean_interval(random.exponential(size=20), 999) for _ in range(400)]).T
    assert np.mean((low <= 1) & (high >= 1)) >= 0.92
    assert np.median(high - low) < 1.2


def test_holm_steps_down_and_keeps_the_order_of_its_input():
    assert statistics.holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert list(statistics.holm(np.array([0.9, 0.8]))) == [1, 1]


@pytest.mark.parametrize("family_size", [1, 3, 10, 30])
def test_rounds_needed_is_where_a_clean_sweep_becomes_significant(family_size):
    needed = statistics.rounds_needed(family_size)
    sweeps = [statistics.randomisation_p(np.ones(rounds)) * family_size for rounds in (needed - 1, needed)]
    assert sweeps[0] > statistics.ALPHA >= sweeps[1]


@given(samples, samples)
def test_the_effect_size_is_the_normalised_u_statistic(arm, baseline):
    u = stats.mannwhitneyu(arm, baseline, method="asymptotic").statistic
    assert statistics.vargha_delaney(arm, baseline) == pytest.approx(u / len(arm) / len(baseline))


@pytest.mark.parametrize(
    ("rounds", "ranks"), [(1, (1, 1)), (3, (1, 3)), (8, (1, 8)), (9, (2, 8)), (20, (6, 15))]
)
def test_the_band_lies_between_the_sign_tests_order_statistics(rounds, ranks):
    assert statistics.median_band(np.arange(rounds, 0, -1.0)) == ranks


def test_a_censored_round_is_neither_dropped_nor_taken_for_an_event():
    times = np.array([2, 4, np.inf, np.inf, np.inf])
    reached, median, restricted_mean = waiting(times, 10)
    assert (reached, restricted_mean) == (2, 7.2)
    assert math.isnan(median)
    steps, share = survival_curve(times, 10)
    assert list(steps) == [0, 2, 4, 10]
    assert share == pytest.approx([1, 0.8, 0.6, 0.6])
    assert waiting(np.array([2, 4, np.inf]), 10).median_seconds == 4


@pytest.mark.parametrize("rounds", [5, 20])
def test_resampling_by_weights_gives_what_scipy_gives_on_the_sample_itself(rounds):
    sample = np.random.default_rng(rounds).exponential(size=rounds) - 0.6
    test = stats.permutation_test(
        (sample,), lambda x, axis: abs(x.sum(axis)), permutation_type="samples", alternative="greater", rng=0
    )
    assert statistics.randomisation_p(sample) == pytest.approx(test.pvalue, abs=0.01 * (rounds > 13) + 1e-12)
    means = stats.bootstrap((sample,), np.mean, method="percentile", rng=0).bootstrap_distribution
    assert sample @ statistics.bootstrap_weights(rounds) == pytest.approx(means)
