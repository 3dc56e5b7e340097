"""The CPU that campaigns used, and what they made with it."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import mean
from symfleet.analysis.metrics import values
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table


def produce(results: Results) -> Iterator[Table]:
    rows = [
        row
        | {
            name: rounds.mean(name)
            for name in ("physical_cores", "generated", "accepted", "imported", "crashes")
        }
        | {
            "cpu_percent": 100 * rounds.mean("cpu_seconds") / row["np"] / rounds.budget,
            "interference_percent": 100 * rounds["interference"].max(),
            "afl_executions_per_second": rounds.mean("afl_executions") / rounds.budget,
            "accepted_per_cpu_hour": mean(values("accepted_per_cpu_hour", rounds)),
        }
        for row, rounds in results.rows("edges")
    ]
    yield Table(
        "effort",
        "CPU and throughput",
        "Means over finished rounds. CPU is the share of np times the budget that a campaign used. "
        "Interference is the most that other processes took of its cores in any round. Of the inputs "
        "that the engine generated, the fleet accepted some, and AFL++ imported some of those.",
        [
            *columns.CELL,
            Column("CPU (%)", "{cpu_percent:.0f}"),
            Column("Interference (%)", "{interference_percent:.0f}"),
            Column("AFL++ runs/s", "{afl_executions_per_second:,.0f}"),
            Column("Generated", "{generated:,.0f}"),
            Column("Accepted", "{accepted:,.0f}"),
            Column("Per CPU hour", "{accepted_per_cpu_hour:,.0f}"),
            Column("Imported", "{imported:,.0f}"),
            Column("Crashes", "{crashes:,.1f}"),
        ],
        rows,
    )
