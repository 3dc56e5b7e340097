"""Estimates and tests on paired rounds. Each is seeded afresh, so its result depends on its sample alone."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Sample = NDArray[np.float64]

ALPHA = 0.05
RESAMPLES = 9999
_SEED = 0


def mean_interval(differences: Sample, resamples: int = RESAMPLES) -> tuple[float, float]:
    """The studentised bootstrap's 95% interval for the mean. One round gives none.

    Percentile and BCa intervals are too narrow for twenty skewed rounds. Each end here is the furthest of
    the equal-tailed bootstrap-t, the symmetric bootstrap-t and Student's t.
    """
    rounds = len(differences)
    if rounds < 2:
        return math.nan, math.nan
    mean = float(differences.mean())
    if np.ptp(differences) == 0:
        return mean, mean
    error = float(differences.std(ddof=1)) / math.sqrt(rounds)

    def pivot(resample: Sample, axis: int) -> Sample:
        # With ties a resample can have no spread, and its pivot would be infinite.
        spread = np.maximum(resample.std(axis=axis, ddof=1), error)
        return np.asarray((resample.mean(axis=axis) - mean) / spread * math.sqrt(rounds))

    pivots = stats.bootstrap(
        (differences,), pivot, n_resamples=resamples, method="percentile", rng=_SEED
    ).bootstrap_distribution
    least = max(stats.t.ppf(1 - ALPHA / 2, rounds - 1), np.quantile(np.abs(pivots), 1 - ALPHA))
    low, high = np.quantile(pivots, [ALPHA / 2, 1 - ALPHA / 2])
    return mean - error * float(max(high, least)), mean + error * float(max(-low, least))


def randomisation_p(differences: Sample, resamples: int = RESAMPLES) -> float:
    """Fisher's two-sided test, which swaps the arms within rounds. It is exact up to 13 untied rounds."""
    untied = differences[differences != 0]
    if len(untied) < 2:
        return 1.0
    result = stats.permutation_test(
        (untied,),
        lambda sample, axis: np.abs(sample.sum(axis=axis)),
        permutation_type="samples",
        alternative="greater",
        n_resamples=resamples,
        rng=_SEED,
    )
    return float(result.pvalue)


def holm(p_values: Sample) -> Sample:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def rounds_needed(family_size: int) -> int:
    """The fewest rounds at which winning all of them passes Holm's first step: 2 / 2^n <= alpha / size."""
    return math.ceil(math.log2(2 * family_size / ALPHA))


def vargha_delaney(arm: Sample, baseline: Sample) -> float:
    """A12: the chance that a campaign of the arm beats one of the baseline, with ties counting half."""
    return float((np.sign(arm[:, None] - baseline).mean() + 1) / 2)


def median_band(rounds: Sample) -> tuple[Sample, Sample]:
    """The distribution-free 95% interval for each column's median. Up to eight rounds it is their range."""
    ordered = np.sort(rounds, axis=0)
    beyond = max(int(stats.binom.ppf(ALPHA / 2, len(ordered), 0.5)) - 1, 0)
    return ordered[beyond], ordered[-1 - beyond]
