"""The paired comparisons."""

from collections.abc import Iterator, Sequence

from symfleet.analysis import columns
from symfleet.analysis.cells import Row
from symfleet.analysis.metrics import METRICS
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table

_CAPTION = (
    "Arm minus baseline, paired by round, with 95% studentised bootstrap intervals, which are not adjusted. "
    "The ratio is the geometric mean of arm over baseline. A12 is the chance that a campaign of the arm has "
    "more than one of the baseline. An AUC is in units times seconds. p is from a paired randomisation test, "
    "adjusted by Holm's method"
)
FAMILIES = {
    "contrast": "over one metric and pair of series, at all targets and values of np",
    "study": "over all of the study's comparisons in one metric",
}
_COLUMNS = [
    *columns.CELL,
    columns.BASELINE,
    Column("Metric", lambda row: METRICS[row["metric"]].label, numeric=False),
    Column("More/less/all", "{wins}/{losses}/{rounds}"),
    columns.DIFFERENCE,
    columns.RATIO,
    columns.P_HOLM,
    columns.EFFECT_SIZE,
    columns.VERDICT,
]


def produce(results: Results) -> Iterator[Table]:
    metrics = list(dict.fromkeys(row["metric"] for row in results.comparisons))
    rows = sorted(results.comparisons, key=lambda row: metrics.index(row["metric"]))
    caption = f"{_CAPTION} {FAMILIES[results.notes.family]}."
    yield Table("comparisons", "Paired comparisons", caption, _COLUMNS, rows, folded=len(rows) > 40)


def of_all_studies(rows: Sequence[Row]) -> Table:
    caption = f"{_CAPTION} over the rows that have the same study, metric and `family` in the CSV file."
    return Table(
        "comparisons",
        "Paired comparisons",
        caption,
        [Column("Study", "{study}", numeric=False), *_COLUMNS],
        rows,
    )
