"""What is left of the engine's inputs after each filter."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import EngFormatter, NullLocator

from symfleet.analysis import columns
from symfleet.analysis.cells import mean, quotient
from symfleet.analysis.charts.facets import BAND
from symfleet.analysis.charts.medians import draw_medians
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import Sample
from symfleet.analysis.style import Plot, add_legend, capitalised, panels
from symfleet.analysis.table import Column, Table

_STAGES = ("generated", "distinct", "reported", "accepted", "imported")
_MEANING = (
    "Of the inputs that the engine generated, a worker runs the distinct ones, and reports those that are "
    "new to its copy of the coverage map. The master accepts those that are new to its own, and AFL++ "
    "imports those that are new to it."
)


def produce(results: Results) -> Iterator[Table | Plot]:
    measured = {cell: rounds for cell, rounds in results.finished.items() if rounds.has("generated")}
    if not measured:
        return
    titles = {cell: f"{cell.target}, np = {cell.np}" for cell in measured}
    figure, axes = panels(titles.values(), "", "Inputs")
    rows = []
    for cell, rounds in measured.items():
        dropped = rounds.counter("funnel.unusable_size") + rounds.counter("funnel.duplicate_content")
        derived = {"distinct": rounds["generated"] - dropped, "reported": rounds.counter("funnel.reported")}
        stages: list[Sample] = [derived[name] if name in derived else rounds[name] for name in _STAGES]
        draw_medians(
            axes[titles[cell]], dict(enumerate(stages)), results.styles.points(cell.arm, cell.setting)
        )
        row = cell._asdict() | rounds.counts()
        for name, counts in zip(_STAGES, stages, strict=True):
            row |= {name: mean(counts), f"{name}_percent": 100 * mean(quotient(counts, stages[0]))}
        rows.append(row)
    for panel in axes.values():
        panel.set_yscale("symlog", linthresh=1, linscale=0.3)
        panel.set_ylim(0, 3 * np.maximum(panel.dataLim.ymax, 1))
        panel.yaxis.set_major_formatter(EngFormatter(sep=""))
        panel.yaxis.set_minor_locator(NullLocator())
        panel.set_xticks(range(len(_STAGES)), _STAGES, rotation=35, ha="right", rotation_mode="anchor")
    yield Plot(
        "funnel", f"{_MEANING} A point is the median over rounds, and its bar is {BAND}.", add_legend(figure)
    )
    later = (Column(capitalised(n), f"{{{n}:,.0f}} ({{{n}_percent:.3g}}%)|{{{n}:,.0f}}") for n in _STAGES[1:])
    yield Table(
        "funnel",
        "The redundancy funnel",
        f"{_MEANING} These are means over finished rounds, with their share of the generated inputs.",
        [*columns.CELL, columns.ROUNDS, Column("Generated", "{generated:,.0f}"), *later],
        rows,
    )
