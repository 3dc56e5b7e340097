"""Final edges as a multiple of the baseline's, with a line for each target."""

import math
from collections.abc import Iterator

from symfleet.analysis.cells import Row
from symfleet.analysis.charts.forest import READING, Tree, forest
from symfleet.analysis.results import Results
from symfleet.analysis.style import Plot


def produce(results: Results) -> Iterator[Plot]:
    def title(row: Row) -> str:
        baseline = results.styles.name(row["baseline"], row["baseline_setting"])
        size = "" if row["baseline_np"] == row["np"] else f" at {row['baseline_np']}"
        return f"np = {row['np']}\nagainst {baseline}{size}"

    trees = [
        Tree(title(row), row["target"], results.styles.points(row["arm"], row["setting"]), row)
        for row in results.compared(metric="edges")
        if not math.isnan(row["ratio"])
    ]
    if trees:
        yield Plot(
            "edge-ratios",
            f"Final edges over the baseline's: {READING} Right of the line is better.",
            forest(trees, (tree.line for tree in trees), "Final edges, as a multiple of the baseline's"),
        )
