"""Estimates and tests on paired rounds.

A study makes thousands of them. So SciPy draws the seeded resamples once for each number of rounds, as
weights, and a result depends on its sample alone.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Sample = NDArray[np.float64]

ALPHA = 0.05
RESAMPLES = 9999
_SEED = 0
# Sums that differ by less than this share of their terms are tied, but for rounding.
_ROUNDING = 1e-12
# In cells. It bounds the memory of drawing weights for a thousand rounds.
_BATCH_CELLS = 4_000_000


@functools.lru_cache(64)
def bootstrap_weights(rounds: int, resamples: int = RESAMPLES) -> Sample:
    """A column for each resample: the share of it that each round makes up."""
    drawn = stats.bootstrap(
        (np.arange(rounds),),
        lambda resample, axis: np.apply_along_axis(np.bincount, axis, resample, minlength=rounds).T / rounds,
        n_resamples=resamples,
        method="percentile",
        rng=_SEED,
    )
    return np.asarray(drawn.bootstrap_distribution)


@functools.lru_cache(64)
def _signs(rounds: int, resamples: int) -> Sample:
    """A row for each way to swap the arms within rounds: all of them, unless that is over `resamples`."""
    drawn = stats.permutation_test(
        (np.eye(rounds),),
        np.sum,
        permutation_type="samples",
        n_resamples=resamples,
        batch=_BATCH_CELLS // rounds**2 + 1,
        axis=-1,
        rng=_SEED,
    )
    return np.asarray(drawn.null_distribution)


@functools.cache
def _student(rounds: int, alpha: float) -> float:
    return float(stats.t.ppf(1 - alpha / 2, rounds - 1))


def mean_interval(
    differences: Sample, resamples: int = RESAMPLES, alpha: float = ALPHA
) -> tuple[float, float]:
    """The studentised bootstrap's interval for the mean. One round gives none.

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
    shifts, squares = np.array([differences - mean, (differences - mean) ** 2]) @ bootstrap_weights(
        rounds, resamples
    )
    # With ties a resample can have no spread, and its pivot would be infinite.
    variances = np.maximum((squares - shifts**2) * rounds / (rounds - 1), error**2)
    pivots = shifts / np.sqrt(variances / rounds)
    least = max(_student(rounds, alpha), np.quantile(np.abs(pivots), 1 - alpha))
    low, high = np.quantile(pivots, [alpha / 2, 1 - alpha / 2])
    return mean - error * float(max(high, least)), mean + error * float(max(-low, least))


def ratio_interval(arm: Sample, baseline: Sample, alpha: float = ALPHA) -> tuple[float, float, float]:
    """The geometric mean of the paired ratios, with its interval. A zero leaves none."""
    if not (len(arm) and arm.all() and baseline.all()):
        return math.nan, math.nan, math.nan
    logs = np.log(arm / baseline)
    ratio, low, high = np.exp([logs.mean(), *mean_interval(logs, alpha=alpha)])
    return ratio, low, high


def randomisation_p(differences: Sample, resamples: int = RESAMPLES) -> float:
    """Fisher's two-sided test, which swaps the arms within rounds. It is exact up to 13 untied rounds."""
    untied = differences[differences != 0]
    if len(untied) < 2:
        return 1.0
    sums = np.abs(_signs(len(untied), resamples) @ untied)
    extreme = np.count_nonzero(sums >= abs(untied.sum()) - _ROUNDING * np.abs(untied).sum())
    # A random sample of the swaps is joined by the one that was observed.
    observed = len(sums) < 2 ** len(untied)
    return float((extreme + observed) / (len(sums) + observed))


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
