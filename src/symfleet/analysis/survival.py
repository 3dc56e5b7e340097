"""Times to an event that a campaign may never see. A time is infinite when the budget ran out first."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from symfleet.analysis.statistics import Sample


class Waiting(NamedTuple):
    reached: int
    median_seconds: float
    """Kaplan-Meier's median, or NaN when fewer than half of the campaigns saw the event."""
    restricted_mean_seconds: float
    """The mean with each censored time counted as the budget, so a lower bound."""


def survival_curve(times: Sample, budget: float) -> tuple[Sample, Sample]:
    """Kaplan-Meier's estimate from 0 to the budget: the times of its steps, and the share still waiting."""
    curve = stats.ecdf(stats.CensoredData.right_censored(np.minimum(times, budget), times > budget)).sf
    steps = np.unique([0.0, *curve.quantiles, budget])
    return steps, curve.evaluate(steps)


def waiting(times: Sample, budget: float) -> Waiting:
    # All censoring is at the budget, so Kaplan-Meier's median is an order statistic.
    median = float(np.sort(times)[(len(times) - 1) // 2])
    return Waiting(
        int((times <= budget).sum()),
        median if median <= budget else np.nan,
        float(np.minimum(times, budget).mean()),
    )
