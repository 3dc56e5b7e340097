"""Edges over time."""

from collections.abc import Iterator

import numpy as np

from symfleet.analysis.charts.facets import BAND, by_np, panel_titles
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import median_band
from symfleet.analysis.style import Plot, add_legend, count_ticks, panels

_STEPS = 200


def produce(results: Results) -> Iterator[Plot]:
    for cores, finished in by_np(results.finished):
        titles = panel_titles(finished)
        figure, axes = panels(titles.values(), "Seconds since launch", "Edges")
        for cell, rounds in finished.items():
            panel, style = axes[titles[cell]], results.styles.line(cell.arm, cell.setting)
            style["label"] += "" if cell.np == cores else f", np = {cell.np}"
            times = np.linspace(0, rounds.budget, _STEPS + 1)
            edges = rounds.edges_at(times)
            panel.fill_between(times, *median_band(edges), color=style["color"], alpha=0.18, linewidth=0)
            panel.plot(times, np.median(edges, axis=0), **style)
        for panel in axes.values():
            panel.margins(x=0)
            count_ticks(panel)
        yield Plot(
            f"edges-over-time-np{cores}",
            f"Edges over time at np = {cores}. A line is the median over rounds, and its band is {BAND}.",
            add_legend(figure),
        )
