"""Medians with their intervals, as points along an axis."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from symfleet.analysis.cells import Rounds
from symfleet.analysis.charts.facets import panel_titles
from symfleet.analysis.declared import Cell
from symfleet.analysis.statistics import Sample, median_band
from symfleet.analysis.style import Styles, count_ticks, panels

# In powers of two. A label that is closer than this to the one before would run into it.
_LABEL_GAP = 0.9


def draw_medians(panel: Axes, samples: Mapping[Any, Sample], style: Mapping[str, Any]) -> None:
    known = {x: sample[~np.isnan(sample)] for x, sample in sorted(samples.items())}
    if points := [(x, np.median(sample), *median_band(sample)) for x, sample in known.items() if len(sample)]:
        xs, medians, lows, highs = np.array(points).T
        panel.vlines(xs, lows, highs, color=style["color"], linewidth=0.9)
        panel.plot(xs, medians, **style)


def np_axis(panel: Axes, sizes: Collection[int]) -> None:
    ticks = sorted(sizes)
    gaps = np.diff(np.log2(ticks), prepend=-np.inf)
    panel.set_xscale("log", base=2)
    panel.set_xticks(
        ticks, [str(tick) if gap > _LABEL_GAP else f"\n{tick}" for tick, gap in zip(ticks, gaps, strict=True)]
    )
    panel.xaxis.set_minor_locator(NullLocator())


def medians_by_np(
    finished: Mapping[Cell, Rounds], styles: Styles, label: str, values: Callable[[Rounds], Sample]
) -> Figure:
    titles = panel_titles(finished)
    figure, axes = panels(titles.values(), "np (hardware threads)", label)
    series: dict[tuple[str, str, str], dict[int, Sample]] = {}
    for cell, rounds in finished.items():
        series.setdefault((titles[cell], cell.arm, cell.setting), {})[cell.np] = values(rounds)
    for (title, arm, setting), samples in series.items():
        draw_medians(axes[title], samples, styles.points(arm, setting))
    for panel in axes.values():
        np_axis(panel, {cell.np for cell in finished})
        count_ticks(panel)
    return figure
