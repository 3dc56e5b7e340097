"""Gunther's universal scalability law: X(n) = lambda n / (1 + sigma (n - 1) + kappa n (n - 1))."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import optimize

from symfleet.analysis.statistics import ALPHA, Sample, bootstrap_weights

PARAMETERS = 3
_RESAMPLES = 999


class Law(NamedTuple):
    """Each field is an array, with an entry for each fit."""

    single: Sample
    """Lambda: the throughput of one thread."""
    contention: Sample
    """Sigma: the share of work that waits for something shared."""
    coherency: Sample
    """Kappa: the cost of each pair of threads, which makes the curve fall again."""

    def throughput(self, sizes: Sample) -> Sample:
        n = sizes[:, None]
        return self.single * n / (1 + self.contention * (n - 1) + self.coherency * n * (n - 1))

    @property
    def peak(self) -> Sample:
        """The n with the most throughput. It is infinite if the curve never falls."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(
                self.coherency > 0, np.sqrt(np.maximum(1 - self.contention, 0) / self.coherency), np.inf
            ).clip(1)


class Fit(NamedTuple):
    best: Law
    resampled: Law | None
    """From rounds that are drawn again within each n. One round gives none."""


def fit(throughputs: Mapping[int, Sample]) -> Fit | None:
    """To the mean at each n. None unless there are as many values of n as the law has parameters."""
    usable = {n: sample for n, sample in throughputs.items() if len(sample) and (sample > 0).all()}
    if len(usable) < PARAMETERS:
        return None
    sizes, samples = np.array(list(usable), float), list(usable.values())
    best = _laws(sizes, np.array([[sample.mean()] for sample in samples]))
    if min(map(len, samples)) < 2:
        return Fit(best, None)
    return Fit(
        best,
        _laws(sizes, np.array([sample @ bootstrap_weights(len(sample), _RESAMPLES) for sample in samples])),
    )


def percentile_interval(resampled: Sample) -> Sample:
    return np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=-1, method="inverted_cdf")


def _laws(sizes: Sample, means: Sample) -> Law:
    """n / X is linear in 1, n - 1 and n (n - 1). Each equation is divided by it, to weigh relative errors."""
    terms = np.column_stack([np.ones(len(sizes)), sizes - 1, sizes * (sizes - 1)])
    solved = [optimize.nnls(terms * (x / sizes)[:, None], np.ones(len(sizes)))[0] for x in means.T]
    base, linear, square = np.transpose(solved)
    # Throughput that falls from the very start would put the first coefficient at zero.
    base = np.maximum(base, np.finfo(float).eps * (linear + square))
    return Law(1 / base, linear / base, square / base)
