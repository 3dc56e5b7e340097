"""Where the time of masters and workers goes."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import mean, quotient
from symfleet.analysis.charts.shares import share_bars
from symfleet.analysis.results import Results
from symfleet.analysis.style import Plot, capitalised
from symfleet.analysis.table import Column, Table

# Each phase with the fleet's own that it is made of. Those add up to a rank's whole time.
_PHASES = {
    "master": {
        "start": ("start",),
        "receive": ("receive",),
        "admit": ("admit",),
        "dispatch": ("dispatch",),
        "scan": ("scan",),
        "other": ("status", "value_domains"),
        "idle": ("idle",),
    },
    "worker": {
        "start": ("start",),
        "explore": ("explore",),
        "triage": ("triage",),
        "survey": ("survey",),
        "messages": ("sync", "send"),
        "read": ("read",),
        "idle": ("wait",),
    },
}
_MEANINGS = {
    "master": "It admits what workers report, dispatches work, and scans AFL++'s queues. Other is its status "
    "file and value domains.",
    "worker": "It explores an input by tracing and solving, triages the candidates on the AFL++ binary, and "
    "surveys seeds and AFL++'s finds. A worker whose core is lent to AFL++ is idle.",
}


def produce(results: Results) -> Iterator[Table | Plot]:
    for role, phases in _PHASES.items():
        rows = []
        for row, rounds in results.rows("generated"):
            times = {name: sum(rounds.counter(f"{role}.{own}_ns") for own in phases[name]) for name in phases}
            rows.append(
                row | {name: 100 * mean(quotient(time, sum(times.values()))) for name, time in times.items()}
            )
        caption = f"The mean share of a {role}'s wall time in each phase. {_MEANINGS[role]}"
        if rows:
            yield Plot(
                f"{role}-time",
                caption,
                share_bars(rows, {name: name for name in phases}, f"Share of a {role}'s time (%)"),
            )
        shares = [Column(f"{capitalised(name)} (%)", f"{{{name}:.2f}}") for name in phases]
        yield Table(
            f"{role}-time", f"A {role}'s time", caption, [*columns.CELL, columns.ROUNDS, *shares], rows
        )
