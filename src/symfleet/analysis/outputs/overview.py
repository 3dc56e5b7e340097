"""Coverage in percent, with a column for each series. The two ways to count it get a table each."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import Row, deviation, mean
from symfleet.analysis.charts.facets import by_np
from symfleet.analysis.declared import MetricName
from symfleet.analysis.metrics import METRICS, percentages
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table

_READING = (
    "in percent of all instrumented edges: the mean and standard deviation over finished rounds. A series "
    "that has one core is repeated beside every np."
)


def produce(results: Results) -> Iterator[Table]:
    yield _table(
        results,
        "edges",
        "replayed",
        "Replayed coverage",
        f"Edges that the kept inputs reach on replay, {_READING}",
    )
    yield _table(
        results,
        "stats_edges",
        "fuzzer-stats",
        "Coverage by fuzzer_stats",
        f"The edges that the best AFL++ instance with the plain map reports, {_READING} These lack what that "
        "instance has not imported, and are never compared with replayed edges.",
    )


def _table(results: Results, metric: MetricName, name: str, title: str, caption: str) -> Table:
    measured = {cell: rounds for cell, rounds in results.finished.items() if rounds.has(metric)}
    series = {(arm, setting): f"{arm}_{setting}".replace(".", "_") for _, _, setting, _, arm in measured}
    rows: dict[tuple[str, str, int], Row] = {}
    for cores, shown in by_np(measured):
        for cell, rounds in shown.items():
            shares, field = percentages(metric, rounds), series[cell.arm, cell.setting]
            start = {"target": cell.target, "build": rounds.build, "np": cores}
            start["total_edges"] = rounds.mean(str(METRICS[metric].total))
            if metric == "edges":
                start["seeds"] = 100 * rounds.mean("seed_edges") / rounds.mean("total_edges")
            row = rows.setdefault((cell.target, rounds.build, cores), start)
            row |= {field: mean(shares), f"{field}_sd": deviation(shares)}
    targets = list(dict.fromkeys(cell.target for cell in measured))
    return Table(
        name,
        title,
        caption,
        [
            columns.TARGET,
            Column("Build", "{build}", numeric=False, unless_all="default"),
            Column("Edges", "{total_edges:,.0f}"),
            columns.NP,
            Column("Seeds", "{seeds:.2f}"),
            *(columns.spread(results.styles.name(*key), field, ".2f") for key, field in series.items()),
        ],
        sorted(rows.values(), key=lambda row: targets.index(row["target"])),
    )
