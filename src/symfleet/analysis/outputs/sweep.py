"""What more cores change: coverage, AFL++'s speed and queue, and the engine's output."""

from collections.abc import Callable, Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import Rounds, Row, mean
from symfleet.analysis.charts.facets import BAND, by_np
from symfleet.analysis.charts.medians import medians_by_np
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import Sample
from symfleet.analysis.style import Plot, add_legend
from symfleet.analysis.table import Column, Table

_MEASURES: dict[str, tuple[str, Callable[[Rounds], Sample]]] = {
    "edges": ("Final edges", lambda rounds: rounds["edges"]),
    "speed": ("Main AFL++ runs/s", lambda rounds: rounds["main_executions"] / rounds["elapsed_seconds"]),
    "queue": ("Main AFL++ queue", lambda rounds: rounds["main_queue"]),
    "generated": ("Inputs generated", lambda rounds: rounds["generated"]),
}


def produce(results: Results) -> Iterator[Table | Plot]:
    if len(list(by_np(results.finished))) < 2:
        return
    yield Plot(
        "edges-by-np",
        f"Final edges by np. A point is the median over rounds, and its bar is {BAND}.",
        add_legend(medians_by_np(results.finished, results.styles, *_MEASURES["edges"])),
    )
    yield Table(
        "np-sweep",
        "The np sweep",
        "Means over finished rounds. The speed and the queue are those of the main AFL++ instance, which "
        "has the same options at every np, so a fall in its speed is contention. The engine generates the "
        "inputs.",
        [
            columns.TARGET,
            columns.SETTING,
            columns.ARM,
            columns.NP,
            columns.ROUNDS,
            *(Column(label, f"{{{name}:,.0f}}") for name, (label, _) in _MEASURES.items()),
        ],
        _rows(results),
        folded=True,
    )
    for name in ("speed", "queue", "generated"):
        label, values = _MEASURES[name]
        if measured := {
            cell: rounds for cell, rounds in results.finished.items() if mean(values(rounds)) >= 0
        }:
            yield Plot(
                f"{name}-by-np",
                f"{label} by np. A point is the median over rounds, and its bar is {BAND}.",
                add_legend(medians_by_np(measured, results.styles, label, values)),
            )


def _rows(results: Results) -> list[Row]:
    series: dict[tuple[str, ...], list[Row]] = {}
    for row, rounds in results.rows():
        means = {name: mean(values(rounds)) for name, (_, values) in _MEASURES.items()}
        series.setdefault((row["target"], row["setting"], row["arm"]), []).append(row | means)
    return [row for rows in series.values() for row in rows]
