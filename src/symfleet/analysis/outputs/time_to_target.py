"""How soon a cell reaches what its baseline ends with."""

from collections.abc import Iterator

import numpy as np

from symfleet.analysis import columns
from symfleet.analysis.cells import Rounds, Row, quotient
from symfleet.analysis.comparisons import contrast_columns
from symfleet.analysis.results import Results
from symfleet.analysis.survival import waiting
from symfleet.analysis.table import Column, Table

COMPRESSION = Column("Time compression", "{compression:.1f}\N{MULTIPLICATION SIGN}", unless_all="")
COMPRESSION_MEANING = (
    "Time compression is the baseline's median time to its own median final edges, over the cell's median "
    "time to them. It is missing when most rounds never get there, or when the seeds do."
)


def race(rounds: Rounds, baseline: Rounds) -> Row:
    if rounds.build != baseline.build:
        return {}
    # The lower of two middle values, so that the baseline's own median time is never censored.
    edges = float(np.quantile(baseline["edges"], 0.5, method="lower"))
    row: Row = {"target_edges": edges}
    for prefix, each in (("", rounds), ("baseline_", baseline)):
        found = {"rounds": len(each)} | waiting(each.times_to(edges), each.budget)._asdict()
        row |= {prefix + name: value for name, value in found.items()}
    return row | {"compression": float(quotient(row["baseline_median_seconds"], row["median_seconds"]))}


def produce(results: Results) -> Iterator[Table]:
    rows = [
        contrast_columns(cell, baseline) | found
        for cell, baseline in results.contrasts
        if (found := race(results.finished[cell], results.finished[baseline]))
    ]
    yield Table(
        "time-to-target",
        "Time to the baseline's coverage",
        "The time to reach the baseline's median final edges. A round that never does is censored at the "
        f"budget, and the medians are Kaplan-Meier's. {COMPRESSION_MEANING} This table is descriptive.",
        [
            *columns.CELL,
            columns.BASELINE,
            Column("Edges", "{target_edges:,.0f}"),
            Column("Reached", "{reached}/{rounds}"),
            Column("Median (s)", "{median_seconds:.1f}", unless_all=""),
            Column("Baseline reached", "{baseline_reached}/{baseline_rounds}"),
            Column("Baseline median (s)", "{baseline_median_seconds:.1f}"),
            COMPRESSION,
        ],
        rows,
    )
