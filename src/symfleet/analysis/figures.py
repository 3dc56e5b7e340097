"""Every figure of a study."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from symfleet.analysis.cells import Cell, Curves, cells
from symfleet.analysis.statistics import median_band
from symfleet.analysis.stored import Stored
from symfleet.analysis.style import GREY, WIDTH_INCHES, Plot, Styles, add_legend, panels
from symfleet.analysis.summaries import fault_times
from symfleet.analysis.survival import survival_curve

_T = TypeVar("_T")
_Cells = dict[Cell, pd.DataFrame]
_STEPS = 200
_BAND = "the median's distribution-free 95% interval, or the whole range when there are under six rounds"


def plots(stored: Stored, comparisons: pd.DataFrame) -> Iterator[Plot]:
    curves = Curves(stored.curves)
    faults = list(fault_times(stored))
    for study in stored.manifest.studies:
        finished = cells(stored.ok[stored.ok["study"] == study])
        styles = Styles((cell.arm, cell.setting) for cell in finished)
        survival = {
            cell: survival_curve(np.concatenate(list(times.values())), budget)
            for cell, budget, times in faults
            if cell.study == study
        }
        for cores, shown in _by_np(survival):
            yield Plot(
                f"{study}-fault-survival-np{cores}",
                study,
                f"Planted faults not yet found at np = {cores}: Kaplan-Meier's estimate over all faults and "
                "rounds. Lower is better.",
                _survival(shown, styles),
            )
        for cores, rounds in _by_np(finished):
            yield Plot(
                f"{study}-edges-over-time-np{cores}",
                study,
                f"Edges over time at np = {cores}. A line is the median over rounds, "
                f"and its band is {_BAND}.",
                _edges_over_time(rounds, curves, styles),
            )
        ratios = comparisons[(comparisons["study"] == study) & (comparisons["metric"] == "edges")]
        if ratios["ratio"].notna().any():
            yield Plot(
                f"{study}-edge-ratios",
                study,
                "Final edges over the baseline's: the geometric mean of the paired rounds, with its 95% "
                "bootstrap interval. Right of the line is better. A filled mark is a difference that holds "
                "after Holm's correction.",
                _ratios(ratios.dropna(subset="ratio"), styles),
            )
        if len(list(_by_np(finished))) > 1:
            yield Plot(
                f"{study}-edges-by-np",
                study,
                f"Final edges by np. A point is the median over rounds, and its bar is {_BAND}.",
                _edges_by_np(finished, styles),
            )


def _by_np(values: dict[Cell, _T]) -> Iterator[tuple[int, dict[Cell, _T]]]:
    """The serial arm has one core by definition, and is a reference beside every np."""
    sizes = {cell.np for cell in values if cell.arm != "serial"} or {cell.np for cell in values}
    for cores in sorted(sizes):
        yield (
            cores,
            {cell: value for cell, value in values.items() if cell.np == cores or cell.arm == "serial"},
        )


def _titles(finished: _Cells) -> dict[Cell, str]:
    """A panel holds one build, since edges compare only within it."""
    builds = {cell: rounds["build"].iloc[0] for cell, rounds in finished.items()}
    several = len(set(builds.values())) > 1
    return {cell: f"{cell.target}\n{build}" if several else cell.target for cell, build in builds.items()}


def _edges_over_time(finished: _Cells, curves: Curves, styles: Styles) -> Figure:
    titles = _titles(finished)
    figure, axes = panels(list(dict.fromkeys(titles.values())), "Seconds since launch", "Edges")
    for cell, rounds in finished.items():
        panel, style = axes[titles[cell]], styles.line(cell.arm, cell.setting)
        if cell.arm == "serial":
            style["label"] += ", np = 1"
        times = np.linspace(0, rounds["seconds"].max(), _STEPS + 1)
        edges = np.array([curves.edges_at(campaign, times) for campaign in rounds["campaign"]])
        panel.fill_between(times, *median_band(edges), color=style["color"], alpha=0.18, linewidth=0)
        panel.plot(times, np.median(edges, axis=0), **style)
    for panel in axes.values():
        panel.margins(x=0)
    return _finished(figure)


def _edges_by_np(finished: _Cells, styles: Styles) -> Figure:
    titles = _titles(finished)
    figure, axes = panels(list(dict.fromkeys(titles.values())), "np (hardware threads)", "Final edges")
    series: dict[tuple[str, str, str], list[tuple[float, ...]]] = {}
    for cell, rounds in finished.items():
        edges = rounds["edges"].to_numpy(np.float64)
        point = (cell.np, np.median(edges), *median_band(edges))
        series.setdefault((titles[cell], cell.arm, cell.setting), []).append(tuple(map(float, point)))
    for (title, arm, setting), points in series.items():
        cores, median, low, high = np.array(points).T
        style = styles.points(arm, setting)
        axes[title].vlines(cores, low, high, color=style["color"], linewidth=0.9)
        axes[title].plot(cores, median, **style)
    sizes = sorted({cell.np for cell in finished})
    for panel in axes.values():
        panel.set_xscale("log", base=2)
        panel.set_xticks(sizes, list(map(str, sizes)))
        panel.xaxis.set_minor_locator(NullLocator())
    return _finished(figure)


def _survival(curves: dict[Cell, tuple[np.ndarray, np.ndarray]], styles: Styles) -> Figure:
    targets = list(dict.fromkeys(cell.target for cell in curves))
    figure, axes = panels(targets, "Seconds since launch", "Faults not yet found (%)")
    for cell, (times, share) in curves.items():
        axes[cell.target].step(times, 100 * share, where="post", **styles.line(cell.arm, cell.setting))
    for panel in axes.values():
        panel.margins(x=0)
        panel.set_ylim(-3, 103)
    return _finished(figure)


def _ratios(ratios: pd.DataFrame, styles: Styles) -> Figure:
    """One panel for each np and baseline, with a row for each target."""
    rows = ratios.to_dict("records")
    groups: dict[str, list[int]] = {}
    for index, row in enumerate(rows):
        title = f"np = {row['np']}\nagainst {styles.name(row['baseline'], row['baseline_setting'])}"
        title += "" if row["baseline_np"] == row["np"] else f" at {row['baseline_np']}"
        groups.setdefault(title, []).append(index)
    targets = list(dict.fromkeys(ratios["target"]))
    series = list(dict.fromkeys(zip(ratios["arm"], ratios["setting"], strict=True)))

    figure, axes = panels(list(groups), "Final edges, as a multiple of the baseline's", "")
    grid_rows = figure.axes[0].get_gridspec().nrows  # type: ignore[union-attr]
    figure.set_figheight(0.6 + grid_rows * (0.65 + len(targets) * (0.1 + 0.1 * len(series))))
    figure.set_figwidth(WIDTH_INCHES if len(groups) > 1 else WIDTH_INCHES * 0.6)
    for title, panel in axes.items():
        panel.sharex(figure.axes[0])
        panel.axvline(1, color=GREY, linewidth=0.8)
        for row in (rows[index] for index in groups[title]):
            style = styles.points(row["arm"], row["setting"])
            style["linestyle"] = "none"
            offset = (series.index((row["arm"], row["setting"])) + 1) / (len(series) + 1) - 0.5
            y = targets.index(row["target"]) + offset
            panel.plot([row["ratio_low"], row["ratio_high"]], [y, y], color=style["color"], linewidth=1)
            panel.plot(row["ratio"], y, markerfacecolor="white", **style)
            if row["verdict"] in ("better", "worse"):
                panel.plot(row["ratio"], y, color=style["color"], marker=style["marker"])
        panel.set_yticks(range(len(targets)), targets)
        panel.set_yticks(np.arange(len(targets) - 1) + 0.5, minor=True)
        panel.set_ylim(len(targets) - 0.5, -0.5)
        panel.tick_params(axis="y", which="both", length=0)
        panel.grid(False, axis="y")
        panel.grid(True, axis="y", which="minor")
    add_legend(figure)
    return figure


def _finished(figure: Figure) -> Figure:
    for panel in figure.axes:
        panel.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 2.5, 5, 10]))
        panel.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    add_legend(figure)
    return figure
