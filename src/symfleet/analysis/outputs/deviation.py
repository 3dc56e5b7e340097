"""How much one campaign differs from the next."""

import math
from collections.abc import Iterator

from scipy import stats

from symfleet.analysis import columns
from symfleet.analysis.cells import deviation
from symfleet.analysis.metrics import percentages
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import ALPHA
from symfleet.analysis.table import Column, Table

_SINGLE_RUN_FACTOR = math.sqrt(2) * stats.norm.ppf(1 - ALPHA / 2)


def produce(results: Results) -> Iterator[Table]:
    rows = [
        row
        | {
            "edges_sd": deviation(rounds["edges"]),
            "relative_sd": 100 * deviation(rounds["edges"]) / rounds.mean("edges"),
            "points_sd": (points := deviation(percentages("edges", rounds))),
            "single_run_noise": _SINGLE_RUN_FACTOR * points,
        }
        for row, rounds in results.rows("edges")
        if len(rounds) > 1
    ]
    yield Table(
        "deviation",
        "Run-to-run deviation",
        "The standard deviation (SD) of replayed edges between rounds. If they are normal, two single runs "
        "of the same cell differ by more than the noise one time in twenty, so a smaller gain between "
        "single runs shows nothing.",
        [
            *columns.CELL,
            columns.ROUNDS,
            Column("SD (edges)", "{edges_sd:,.1f}"),
            Column("SD (% of mean)", "{relative_sd:.2f}"),
            Column("SD (pp)", "{points_sd:.2f}"),
            Column("Noise (pp)", "{single_run_noise:.2f}"),
        ],
        rows,
        folded=True,
    )
