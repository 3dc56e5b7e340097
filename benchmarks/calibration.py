"""Simulates studies of twenty rounds, to see how often the test errs and the interval covers the truth.

Usage: python benchmarks/calibration.py [SIMULATIONS]
"""

import math
import sys
from collections.abc import Callable

import numpy as np

from symfleet.analysis.statistics import ALPHA, Sample, mean_interval, randomisation_p

ROUNDS = 20
# A tenth of what a report uses, which keeps this to a minute and only adds noise.
RESAMPLES = 999
RANDOM = np.random.default_rng(0)
# How one arm's results are drawn, with their mean.
SHAPES: dict[str, tuple[Callable[[], Sample], float]] = {
    "normal": (lambda: RANDOM.normal(1, size=ROUNDS), 1),
    "exponential": (lambda: RANDOM.exponential(size=ROUNDS), 1),
    "log-normal": (lambda: RANDOM.lognormal(size=ROUNDS), math.exp(0.5)),
    "tied counts": (lambda: RANDOM.poisson(1, ROUNDS).astype(float), 1),
    "mostly zero": (lambda: RANDOM.binomial(1, 0.2, ROUNDS).astype(float), 0.2),
    "rare leaps": (lambda: RANDOM.normal(size=ROUNDS) + 30 * RANDOM.binomial(1, 0.15, ROUNDS), 4.5),
}


def covers(differences: Sample, truth: float) -> bool:
    low, high = mean_interval(differences, RESAMPLES)
    return low <= truth <= high


def main(simulations: int) -> None:
    print("| Shape | False positives | Covered: like arms | One arm doubled | Constant baseline |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, (draw, mean) in SHAPES.items():
        outcomes = [
            (
                randomisation_p(draw() - draw(), RESAMPLES) <= ALPHA,
                covers(draw() - draw(), 0),
                covers(2 * draw() - draw(), mean),
                covers(draw(), mean),
            )
            for _ in range(simulations)
        ]
        print(f"| {name} |", *(f"{share:.1%} |" for share in np.mean(outcomes, axis=0)), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
