"""Ratios with their intervals, one under another."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from symfleet.analysis.cells import Row
from symfleet.analysis.comparisons import is_shown
from symfleet.analysis.style import GREY, WIDTH_INCHES, add_legend, panels

READING = (
    "the geometric mean of the paired rounds, with its 95% bootstrap interval. A filled mark is a difference "
    "that holds after Holm's correction."
)


class Tree(NamedTuple):
    panel: str
    line: str
    style: dict[str, Any]
    comparison: Row


def forest(trees: Sequence[Tree], order: Iterable[str], x_label: str, *, one_scale: bool = True) -> Figure:
    lines = list(dict.fromkeys(order))
    figure, axes = panels((tree.panel for tree in trees), x_label, "")
    series = {
        title: list(dict.fromkeys(t.style["label"] for t in trees if t.panel == title)) for title in axes
    }
    grid_rows = figure.axes[0].get_gridspec().nrows  # type: ignore[union-attr]
    line_inches = 0.1 + 0.08 * max(map(len, series.values()))
    figure.set_figheight(0.6 + grid_rows * (0.65 + len(lines) * line_inches))
    figure.set_figwidth(WIDTH_INCHES if len(axes) > 1 else WIDTH_INCHES * 0.6)
    for title, line, style, row in trees:
        panel, beside = axes[title], series[title]
        y = lines.index(line) + (beside.index(style["label"]) + 1) / (len(beside) + 1) - 0.5
        panel.plot([row["ratio_low"], row["ratio_high"]], [y, y], color=style["color"], linewidth=1)
        mark = {name: style[name] for name in ("color", "marker")}
        panel.plot(row["ratio"], y, markerfacecolor="white", linestyle="none", label=style["label"], **mark)
        if is_shown(row):
            panel.plot(row["ratio"], y, **mark)
    for panel in axes.values():
        if one_scale:
            panel.sharex(figure.axes[0])
        panel.axvline(1, color=GREY, linewidth=0.8)
        panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        panel.ticklabel_format(axis="x", useOffset=False)
        panel.set_yticks(range(len(lines)), lines)
        panel.set_yticks(np.arange(len(lines) - 1) + 0.5, minor=True)
        panel.set_ylim(len(lines) - 0.5, -0.5)
        leftmost = panel.get_subplotspec().is_first_col()  # type: ignore[union-attr]
        panel.tick_params(axis="y", which="both", length=0, labelleft=leftmost)
        panel.grid(False, axis="y")
        panel.grid(True, axis="y", which="minor")
    return add_legend(figure)
