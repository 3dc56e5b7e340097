"""Lines and branches."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import deviation, mean
from symfleet.analysis.metrics import percentages
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table


def produce(results: Results) -> Iterator[Table]:
    rows = []
    for row, rounds in results.rows("lines"):
        for unit in ("lines", "branches"):
            row[unit], row[f"{unit}_sd"] = rounds.mean(unit), deviation(rounds[unit])
            row[f"total_{unit}"] = rounds.mean(f"total_{unit}")
            row[f"{unit}_percent"] = mean(percentages(unit, rounds))
        rows.append(row)
    yield Table(
        "source",
        "Source coverage",
        "Lines and branch outcomes that the queue reaches on the coverage build, by llvm-cov: the mean "
        "and standard deviation over finished rounds. The annotated source of each first round is in "
        "results/campaigns/<campaign>/source-report/index.html.",
        [
            *columns.CELL,
            columns.ROUNDS,
            columns.spread("Lines", "lines"),
            Column("Lines (%)", "{lines_percent:.2f}"),
            columns.spread("Branches", "branches"),
            Column("Branches (%)", "{branches_percent:.2f}"),
        ],
        rows,
    )
