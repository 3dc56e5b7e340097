"""Replayed edges, cell by cell."""

from collections.abc import Iterator

import numpy as np

from symfleet.analysis import columns
from symfleet.analysis.cells import Rounds, Row, deviation, mean
from symfleet.analysis.metrics import percentages
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table


def produce(results: Results) -> Iterator[Table]:
    yield Table(
        "edges",
        "Edge coverage",
        "Edges counted by replay on the target's AFL++ binary: the mean and standard deviation over "
        "finished rounds. The share is of all instrumented edges, and the gain is over the seeds, in "
        "percentage points. The time average is the AUC divided by the budget.",
        [
            *columns.CELL,
            columns.BUDGET,
            columns.ROUNDS,
            Column("Seeds", "{seed_edges:,.0f}"),
            columns.spread("Final edges", "edges"),
            Column("Range", "{edges_min:,.0f} to {edges_max:,.0f}"),
            Column("Share (%)", "{edges_percent:.2f}"),
            Column("Gain (pp)", "{points_over_seeds:+.2f}"),
            Column("Time average", "{mean_edges_over_time:,.0f}"),
        ],
        [row | _summary(rounds) if len(rounds) else row for row, rounds in results.rows()],
    )


def _summary(rounds: Rounds) -> Row:
    edges = rounds["edges"]
    return {
        **{name: rounds.mean(name) for name in ("total_edges", "seed_edges", "edges")},
        "edges_sd": deviation(edges),
        "edges_median": np.median(edges),
        "edges_min": edges.min(),
        "edges_max": edges.max(),
        "edges_percent": mean(percentages("edges", rounds)),
        "points_over_seeds": 100 * mean((edges - rounds["seed_edges"]) / rounds["total_edges"]),
        "auc": rounds.mean("auc"),
        "mean_edges_over_time": rounds.mean("auc") / rounds.budget,
    }
