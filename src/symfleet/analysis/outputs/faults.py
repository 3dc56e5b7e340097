"""The planted faults that were found, and how soon."""

from collections.abc import Iterator, Mapping

import numpy as np

from symfleet.analysis import columns
from symfleet.analysis.cells import Row
from symfleet.analysis.charts.facets import by_np
from symfleet.analysis.declared import Cell
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import Sample
from symfleet.analysis.style import Plot, add_legend, panels
from symfleet.analysis.survival import survival_curve, waiting
from symfleet.analysis.table import Column, Table

_Times = Mapping[int, Sample]
"""Each fault's time in every round."""


def produce(results: Results) -> Iterator[Table | Plot]:
    planted = {(notes.target, notes.build): notes.faults for notes in results.stored.manifest.builds}
    found = results.stored.faults.groupby(["campaign", "fault"])["seconds"].min().to_dict()
    times: dict[Cell, _Times] = {
        cell: {
            n: np.array([found.get((campaign, n), np.inf) for campaign in rounds["campaign"]]) for n in faults
        }
        for cell, rounds in results.cells.items()
        if (faults := planted.get((cell.target, rounds.build)))
    }
    yield Table(
        "found",
        "Planted faults found",
        "Distinct faults that the kept crashes trigger when they are run again. The faults are "
        "symfleet's own, and are not those of LAVA-M.",
        [
            *columns.CELL,
            columns.BUDGET,
            columns.ROUNDS,
            Column("Planted", "{planted_faults}"),
            Column("Mean found", "{faults:.1f}"),
            Column("Range", "{faults_min:.0f} to {faults_max:.0f}"),
            Column("Share (%)", "{faults_percent:.1f}"),
            Column("In any round", "{faults_in_any_round:.0f}"),
        ],
        [cell._asdict() | results.cells[cell].counts() | _counted(each) for cell, each in times.items()],
    )
    times = {cell: each for cell, each in times.items() if cell in results.finished}
    for cores, shown in by_np(times):
        yield _survival(results, cores, shown)
    yield Table(
        "time-to-each",
        "Time to each fault",
        "A round that never finds the fault is censored at the budget. The Kaplan-Meier median is "
        "missing when most are, and the restricted mean counts each as the budget.",
        [
            *columns.CELL,
            Column("Fault", "{fault}"),
            Column("Found", "{reached}/{rounds}"),
            Column("Median (s)", "{median_seconds:.1f}", unless_all=""),
            Column("Restricted mean (s)", "{restricted_mean_seconds:.1f}"),
        ],
        [
            cell._asdict() | {"fault": n, "rounds": len(t)} | waiting(t, results.cells[cell].budget)._asdict()
            for cell, each in times.items()
            for n, t in each.items()
        ],
        folded=True,
    )


def _counted(times: _Times) -> Row:
    found = np.isfinite(list(times.values()))
    counts, row = found.sum(axis=0), {"planted_faults": len(times)}
    if not len(counts):
        return row
    return row | {
        "faults": counts.mean(),
        "faults_min": counts.min(),
        "faults_max": counts.max(),
        "faults_percent": 100 * found.mean(),
        "faults_in_any_round": found.any(axis=1).sum(),
    }


def _survival(results: Results, cores: int, times: Mapping[Cell, _Times]) -> Plot:
    figure, axes = panels((cell.target for cell in times), "Seconds since launch", "Faults not yet found (%)")
    for cell, each in times.items():
        steps, share = survival_curve(np.concatenate(list(each.values())), results.cells[cell].budget)
        axes[cell.target].step(
            steps, 100 * share, where="post", **results.styles.line(cell.arm, cell.setting)
        )
    for panel in axes.values():
        panel.margins(x=0)
        panel.set_ylim(-3, 103)
    return Plot(
        f"survival-np{cores}",
        f"Planted faults not yet found at np = {cores}: Kaplan-Meier's estimate over all faults and rounds. "
        "Lower is better.",
        add_legend(figure),
    )
