"""Each of the study's metrics in each cell, side by side."""

import math
from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import Row, deviation, mean
from symfleet.analysis.charts.facets import BAND
from symfleet.analysis.charts.medians import draw_medians
from symfleet.analysis.metrics import METRICS, values
from symfleet.analysis.results import Results
from symfleet.analysis.style import Plot, add_legend, capitalised, count_ticks, panels
from symfleet.analysis.table import Column, Table


def produce(results: Results) -> Iterator[Table | Plot]:
    series = {(arm, setting): f"{arm}_{setting}".replace(".", "_") for _, _, setting, _, arm in results.cells}
    rows: dict[tuple[str, int, str], Row] = {}
    for cell, rounds in results.finished.items():
        for metric in results.notes.metrics:
            if not math.isnan(mean(measured := values(metric, rounds))):
                start = {"target": cell.target, "np": cell.np, "metric": metric}
                row, field = (
                    rows.setdefault((cell.target, cell.np, metric), start),
                    series[cell.arm, cell.setting],
                )
                row |= {field: mean(measured), f"{field}_sd": deviation(measured)}
    subjects = list(dict.fromkeys(key[:2] for key in rows))
    order = sorted(
        rows, key=lambda key: (subjects.index(key[:2]), results.notes.metrics.index(rows[key]["metric"]))
    )

    def column(header: str, field: str) -> Column:
        return Column(
            header, lambda row: columns.spread("", field, f",.{METRICS[row['metric']].digits}f").show(row)
        )

    yield Table(
        "measures",
        "Every metric",
        "The mean and standard deviation over finished rounds. The table of comparisons tests the "
        "differences.",
        [
            columns.TARGET,
            columns.NP,
            Column("Metric", lambda row: METRICS[row["metric"]].label, numeric=False),
            *(column(results.styles.name(*key), field) for key, field in series.items()),
        ],
        [rows[key] for key in order],
    )
    for target, cores in subjects:
        metrics = [rows[key]["metric"] for key in order if key[:2] == (target, cores)]
        figure, axes = panels((capitalised(METRICS[metric].label) for metric in metrics), "", "")
        shown = {cell: r for cell, r in results.finished.items() if (cell.target, cell.np) == (target, cores)}
        for metric, panel in zip(metrics, axes.values(), strict=True):
            for x, (cell, rounds) in enumerate(shown.items()):
                style = results.styles.points(cell.arm, cell.setting) | {"linestyle": "none"}
                draw_medians(panel, {x: values(metric, rounds)}, style)
            panel.set(xticks=[], xlim=(-0.5, len(shown) - 0.5))
            panel.title.set_fontsize(8)
            count_ticks(panel)
        yield Plot(
            f"measures-{target}-np{cores}",
            f"Every metric on {target} at np = {cores}. A point is the median over rounds, and its bar is "
            f"{BAND}.",
            add_legend(figure),
        )
