"""Bars that are cut into shares of a whole."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from symfleet.analysis.cells import Row, series_name
from symfleet.analysis.style import COLOURS, WIDTH_INCHES, add_legend

_FILLS = (*COLOURS[:6], "#999999", "#dddddd")
_HATCHES = ("", "////", "", "....", "", "\\\\\\\\", "xxxx", "")


def share_bars(rows: Sequence[Row], parts: Mapping[str, str], x_label: str) -> Figure:
    """A bar for each cell's row. `parts` gives the label of each field, which is a percentage."""
    names = [f"{row['target']}, {series_name(row['arm'], row['setting'])}, np {row['np']}" for row in rows]
    figure = Figure(figsize=(WIDTH_INCHES, 1 + 0.22 * len(rows)), layout="constrained")
    panel = figure.add_subplot(xlabel=x_label, xlim=(0, 100), ylim=(len(rows) - 0.5, -0.5))
    left = np.zeros(len(rows))
    for (field, label), fill, hatch in zip(parts.items(), _FILLS, _HATCHES, strict=False):
        widths = np.nan_to_num([row[field] for row in rows])
        panel.barh(
            range(len(rows)),
            widths,
            0.75,
            left,
            label=label,
            color=fill,
            hatch=hatch,
            edgecolor="white",
            linewidth=0.4,
        )
        left = left + widths
    panel.set_yticks(range(len(rows)), names)
    panel.tick_params(axis="y", length=0)
    panel.grid(False)
    return add_legend(figure)
