"""How figures look and are saved: a paper's text width, and series that differ in more than colour."""

import io
import math
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symfleet.analysis.cells import ARM_NAMES, series_name
from symfleet.analysis.stored import ARMS

WIDTH_INCHES = 7.0
GREY = "#666666"
# Okabe and Ito's palette, without the yellow that is too faint for a line.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ((0, (4, 1.5)), "solid", (0, (5, 1.2, 1, 1.2)), (0, (1, 1)))
_MARKERS = "so^DvPX<>"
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
    "savefig.dpi": 220,
    # Publishers refuse the default Type 3 fonts.
    "pdf.fonttype": 42,
    "text.parse_math": False,
}


def paper_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _SETTINGS])


@dataclass(frozen=True)
class Plot:
    name: str
    study: str
    caption: str
    figure: Figure

    def save(self, folder: Path) -> bytes:
        """Write the PDF and the PNG, with no date in either, and return the PNG."""
        image = io.BytesIO()
        self.figure.savefig(image, format="png")
        (folder / f"{self.name}.png").write_bytes(image.getvalue())
        self.figure.set_layout_engine("none")
        self.figure.savefig(folder / f"{self.name}.pdf", metadata={"CreationDate": None})
        return image.getvalue()


class Styles:
    """The look of each arm and setting of a study. With one setting, an arm always looks the same."""

    def __init__(self, series: Iterable[tuple[str, str]]) -> None:
        self._series = list(dict.fromkeys(series))
        self._one_setting = len({setting for _, setting in self._series}) == 1

    def name(self, arm: str, setting: str) -> str:
        return ARM_NAMES[arm] if self._one_setting else series_name(arm, setting)

    def line(self, arm: str, setting: str) -> dict[str, Any]:
        index = self._index(arm, setting)
        return {
            "label": self.name(arm, setting),
            "color": _COLOURS[index % len(_COLOURS)],
            "linestyle": _DASHES[index % len(_DASHES)],
        }

    def points(self, arm: str, setting: str) -> dict[str, Any]:
        return self.line(arm, setting) | {"marker": _MARKERS[self._index(arm, setting) % len(_MARKERS)]}

    def _index(self, arm: str, setting: str) -> int:
        return ARMS.index(arm) if self._one_setting else self._series.index((arm, setting))


def panels(titles: list[str], x_label: str, y_label: str) -> tuple[Figure, dict[str, Axes]]:
    count = len(titles)
    columns = count if count <= 4 else 3 if count in (5, 6, 9) else 4
    rows = math.ceil(count / columns)
    width = WIDTH_INCHES if count > 1 else WIDTH_INCHES * 0.6
    figure = Figure(figsize=(width, 0.6 + rows * (1.9 if columns < 4 else 1.55)), layout="constrained")
    figure.supxlabel(x_label)
    figure.supylabel(y_label)
    return figure, {
        title: figure.add_subplot(rows, columns, index + 1, title=title) for index, title in enumerate(titles)
    }


def add_legend(figure: Figure) -> None:
    lines: dict[str, Line2D] = {
        str(line.get_label()): line for axes in figure.axes for line in axes.get_lines()
    }
    named = {label: line for label, line in lines.items() if not label.startswith("_")}
    per_row = max(1, int(figure.get_figwidth() * 15 / (max(map(len, named)) + 7)))
    figure.legend(named.values(), named, loc="outside upper center", ncols=per_row)
