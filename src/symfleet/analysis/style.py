"""How figures look and are saved: a paper's text width, and series that differ in more than colour."""

import io
import math
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, MaxNLocator

from symfleet.analysis.cells import ARM_NAMES, series_name
from symfleet.analysis.stored import ARMS

WIDTH_INCHES = 7.0
GREY = "#666666"
# Okabe and Ito's palette, without the yellow that is too faint for a line.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ((0, (4, 1.5)), "solid", (0, (5, 1.2, 1, 1.2)), (0, (1, 1)))
_MARKERS = "so^Dv<>pX"
_SETTINGS = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "figure.labelsize": 8,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "figure.dpi": 220,
    # Placing each title by measuring its panel would take a third of the time.
    "axes.titley": 1.0,
    # Publishers refuse the default Type 3 fonts.
    "pdf.fonttype": 42,
    "text.parse_math": False,
}


def paper_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _SETTINGS])


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    figure: Figure

    def save(self, folder: Path) -> bytes:
        """Write the PDF and the PNG, with no date in either, and return the PNG."""
        # Left to `savefig`, each format would be drawn once more to lay it out.
        ConstrainedLayoutEngine().execute(self.figure)
        self.figure.set_layout_engine(None)
        image = io.BytesIO()
        self.figure.savefig(image, format="png")
        (folder / f"{self.name}.png").write_bytes(image.getvalue())
        self.figure.savefig(folder / f"{self.name}.pdf", metadata={"CreationDate": None})
        return image.getvalue()


class Styles:
    """The look of each arm and setting of a study. In its first setting, an arm always looks the same."""

    def __init__(self, series: Iterable[tuple[str, str]]) -> None:
        listed = list(dict.fromkeys(series))
        self._one_setting = len({setting for _, setting in listed}) == 1
        self._series = list(dict.fromkeys([*((arm, listed[0][1]) for arm in ARMS), *listed]))

    def name(self, arm: str, setting: str) -> str:
        return ARM_NAMES[arm] if self._one_setting else series_name(arm, setting)

    def line(self, arm: str, setting: str) -> dict[str, Any]:
        index = self._index(arm, setting)
        return {
            "label": self.name(arm, setting),
            "color": COLOURS[index % len(COLOURS)],
            "linestyle": _DASHES[index % len(_DASHES)],
        }

    def points(self, arm: str, setting: str) -> dict[str, Any]:
        return self.line(arm, setting) | {"marker": _MARKERS[self._index(arm, setting) % len(_MARKERS)]}

    def _index(self, arm: str, setting: str) -> int:
        return self._series.index((arm, setting))


def panels(names: Iterable[str], x_label: str, y_label: str) -> tuple[Figure, dict[str, Axes]]:
    titles = list(dict.fromkeys(names))
    count = len(titles)
    columns = count if count <= 4 else 3 if count in (5, 6, 9) else 4
    rows = math.ceil(count / columns)
    width = WIDTH_INCHES if count > 1 else WIDTH_INCHES * 0.6
    figure = Figure(figsize=(width, 0.6 + rows * (1.9 if columns < 4 else 1.55)), layout="constrained")
    figure.supxlabel(x_label)
    figure.supylabel(y_label)
    grid = figure.add_gridspec(rows, columns)
    axes = {title: figure.add_subplot(grid[index], title=title) for index, title in enumerate(titles)}
    for panel in axes.values():
        # The labels are the figure's, and an axis would measure its ticks to place even an empty one.
        panel.xaxis.set_label_coords(0.5, 0)
        panel.yaxis.set_label_coords(0, 0.5)
    return figure, axes


def add_legend(figure: Figure) -> Figure:
    named: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        named.update(zip(labels, handles, strict=True))
    if named:
        fitting = max(1, int(figure.get_figwidth() * 17 / (max(map(len, named)) + 7)))
        per_row = math.ceil(len(named) / math.ceil(len(named) / fitting))
        figure.legend(named.values(), named, loc="outside upper center", ncols=per_row)
    return figure


def count_ticks(panel: Axes) -> None:
    """Few, with separators, and never as an offset from some number in the corner."""
    low, high = panel.get_ylim()
    panel.yaxis.set_major_locator(
        MaxNLocator(5, integer=high >= 10 or high - low >= 3, min_n_ticks=1, steps=[1, 2, 5, 10])
    )
    panel.yaxis.set_major_formatter(FuncFormatter(_tick))


def _tick(value: float, _: int) -> str:
    return f"{value / 1e6:.4g}M" if abs(value) >= 1e6 else f"{value:,.6g}"


def capitalised(text: str) -> str:
    return text if text.startswith("fuzzer_stats") else text[:1].upper() + text[1:]
