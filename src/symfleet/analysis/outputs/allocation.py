"""How a campaign's cores are best shared between AFL++ and the engine."""

from collections.abc import Iterator

import numpy as np

from symfleet.analysis import columns
from symfleet.analysis.cells import Rounds, Row, series_name
from symfleet.analysis.charts.facets import BAND
from symfleet.analysis.charts.medians import draw_medians
from symfleet.analysis.comparisons import TOO_FEW
from symfleet.analysis.declared import DEFAULT_SETTING, Cell
from symfleet.analysis.metrics import BETTER
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import Sample, median_band
from symfleet.analysis.style import COLOURS, Plot, add_legend, count_ticks, panels
from symfleet.analysis.table import Column, Table

_FIXED = {"color": COLOURS[0], "marker": "s", "label": "a fixed split"}


def produce(results: Results) -> Iterator[Table | Plot]:
    usual = {
        cell: r
        for cell, r in results.finished.items()
        if (cell.arm, cell.setting) == ("hybrid", DEFAULT_SETTING)
    }
    yield Table(
        "recommended",
        "The recommended split",
        "The default hybrid is recommended unless another cell has more edges after Holm's correction. Of "
        "those that do, the one with the largest gain is. That is a selection, so its gain and interval "
        "lean high.",
        [
            columns.TARGET,
            columns.NP,
            Column("Recommended", lambda row: series_name(row["arm"], row["setting"]), numeric=False),
            Column("Cores", "{cores}", numeric=False),
            Column("Edges", "{edges:,.0f}"),
            columns.POINTS,
            columns.P_HOLM,
            Column("Why", "{why}", numeric=False),
        ],
        [_recommendation(results, cell) for cell in usual],
    )
    if not usual:
        return
    titles = {cell: f"{cell.target}, np = {cell.np}" for cell in usual}
    figure, axes = panels(titles.values(), "AFL++'s share of the cores (%)", "Final edges")
    for cell, rounds in usual.items():
        panel, style = axes[titles[cell]], results.styles.line(cell.arm, cell.setting)
        panel.axhspan(
            *map(float, median_band(rounds["edges"])), color=style["color"], alpha=0.18, linewidth=0
        )
        panel.axhline(
            float(np.median(rounds["edges"])), color=style["color"], label="the default hybrid, which adapts"
        )
        draw_medians(panel, _by_share(results, cell), _FIXED)
        panel.set(xlim=(-5, 105), xticks=range(0, 101, 25))
        count_ticks(panel)
    yield Plot(
        "afl-share",
        "Final edges by AFL++'s share of the cores: 0 is the concolic arm, and 100 is AFL++ alone. Points "
        f"and the line are medians over rounds, and a bar or band is {BAND}.",
        add_legend(figure),
    )


def _recommendation(results: Results, usual: Cell) -> Row:
    rivals = results.compared(
        metric="edges", target=usual.target, np=usual.np, baseline=usual.arm, baseline_setting=usual.setting
    )
    if winners := [row for row in rivals if row["verdict"] == BETTER]:
        row = max(winners, key=lambda row: row["mean_difference"]) | {"why": "it beats the default"}
    elif rivals and all(row["verdict"] != TOO_FEW for row in rivals):
        row = usual._asdict() | {"why": f"none of {len(rivals)} others beats it"}
    else:
        row = usual._asdict() | {"why": "too few rounds to choose another"}
    cell = usual._replace(arm=row["arm"], setting=row["setting"])
    return row | {
        "edges": results.finished[cell].mean("edges"),
        "cores": _cores(cell, results.finished[cell]),
    }


def _adapts(rounds: Rounds) -> bool:
    return bool(rounds.counter("master.parkings").any())


def _cores(cell: Cell, rounds: Rounds) -> str:
    workers, instances, parts = np.nan_to_num([rounds.mean(n) for n in ("workers", "afl_instances", "parts")])
    if _adapts(rounds):
        return f"workers: up to {workers:.0f}; the rest AFL++"
    split = f", in {parts:.0f} campaigns" if parts > 1 else ""
    return f"workers: {workers:.0f}; AFL++: {instances:.0f}{split}"


def _by_share(results: Results, usual: Cell) -> dict[float, Sample]:
    """Of two settings that come to the same share, the first is shown."""
    shares: dict[float, Sample] = {}
    for cell, rounds in results.finished.items():
        alike = (cell.target, cell.np) == (usual.target, usual.np) and cell != usual
        if alike and rounds.mean("parts") == 1 and not _adapts(rounds):
            shares.setdefault(100 * rounds.mean("afl_instances") / cell.np, rounds["edges"])
    return shares
