"""Every table of a study: its title, its caption and how its columns are shown."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from symfleet.analysis import summaries
from symfleet.analysis.cells import ARM_NAMES
from symfleet.analysis.comparisons import METRICS
from symfleet.analysis.manifest import DEFAULT_SETTING
from symfleet.analysis.stored import Stored
from symfleet.analysis.table import Column, Table

_Row = Mapping[Any, Any]


def _baseline(row: _Row) -> str:
    name = ARM_NAMES[row["baseline"]]
    name += "" if row["baseline_setting"] == row["setting"] else f" ({row['baseline_setting']})"
    return name if row["baseline_np"] == row["np"] else f"{name}, np {row['baseline_np']}"


def _rounds(row: _Row) -> str:
    lost = [f"{row[status]} {status.replace('_', ' ')}" for status in ("failed", "not_run") if row[status]]
    return f"{row['rounds']} ({', '.join(lost)})" if lost else str(row["rounds"])


def _p(row: _Row) -> str:
    return "<0.001" if row["p_adjusted"] < 0.001 else f"{row['p_adjusted']:.3f}"


def _spread(header: str, name: str) -> Column:
    return Column(header, f"{{{name}:,.0f}} ± {{{name}_sd:,.0f}}|{{{name}:,.0f}}")


_CELL = [
    Column("Target", "{target}", numeric=False),
    Column("Setting", "{setting}", numeric=False, unless_all=DEFAULT_SETTING),
    Column("np", "{np}"),
    Column("Arm", lambda row: ARM_NAMES[row["arm"]], numeric=False),
]
_BASELINE = Column("Baseline", _baseline, numeric=False)
_ROUNDS = Column("Rounds", _rounds)
STUDY = Column("Study", "{study}", numeric=False)


def comparisons_table(comparisons: pd.DataFrame) -> Table:
    return Table(
        "comparisons",
        "Paired comparisons",
        "Arm minus baseline, paired by round, with 95% studentised bootstrap intervals. The ratio is the "
        "geometric mean of arm over baseline. p is from a paired randomisation test, adjusted by Holm's "
        "method over all targets and values of np; the intervals are not adjusted. A12 is the chance that a "
        "campaign of the arm beats one of the baseline. AUC is in edge-seconds.",
        [
            *_CELL,
            _BASELINE,
            Column("Metric", lambda row: METRICS[row["metric"]], numeric=False),
            Column("Won/lost/all", "{wins}/{losses}/{rounds}"),
            Column(
                "Difference [95% CI]",
                "{mean_difference:+,.1f} [{ci_low:+,.1f}, {ci_high:+,.1f}]|{mean_difference:+,.1f}",
            ),
            Column("Ratio [95% CI]", "{ratio:.3f} [{ratio_low:.3f}, {ratio_high:.3f}]|{ratio:.3f}"),
            Column("p (Holm)", _p),
            Column("A12", "{effect_size:.2f}"),
            Column("Verdict", "{verdict}", numeric=False),
        ],
        comparisons,
    )


def descriptive_tables(stored: Stored) -> dict[str, Table]:
    """Those that have rows, by name."""
    tables = [
        _table(
            "coverage",
            "Edge coverage",
            "Edges counted by replay on the target's AFL++ binary: the mean and standard deviation over "
            "finished rounds. The share is of all instrumented edges, and the gain is over the seeds, in "
            "percentage points. The time average is the AUC divided by the budget.",
            summaries.coverage(stored),
            Column("Budget (s)", "{seconds:g}"),
            _ROUNDS,
            Column("Seeds", "{seed_edges:,.0f}"),
            _spread("Final edges", "edges"),
            Column("Range", "{edges_min:,.0f} to {edges_max:,.0f}"),
            Column("Share (%)", "{edges_percent:.2f}"),
            Column("Gain (pp)", "{points_over_seeds:+.2f}"),
            Column("Time average", "{mean_edges_over_time:,.0f}"),
        ),
        _table(
            "faults-found",
            "Planted faults found",
            "Distinct faults that the kept crashes trigger when they are run again. The faults are "
            "symfleet's own, and are not those of LAVA-M.",
            summaries.faults_found(stored),
            Column("Budget (s)", "{seconds:g}"),
            _ROUNDS,
            Column("Planted", "{planted_faults:.0f}"),
            Column("Mean found", "{faults:.1f}"),
            Column("Range", "{faults_min:.0f} to {faults_max:.0f}"),
            Column("Share (%)", "{faults_percent:.1f}"),
            Column("In any round", "{faults_in_any_round:.0f}"),
        ),
        _table(
            "source-coverage",
            "Source coverage",
            "Lines and branch outcomes that the queue reaches on the coverage build, by llvm-cov: the mean "
            "and standard deviation over finished rounds. The annotated source of each first round is in "
            "results/campaigns/<campaign>/source-report/index.html.",
            summaries.source_coverage(stored),
            _ROUNDS,
            _spread("Lines", "lines"),
            Column("Lines (%)", "{lines_percent:.2f}"),
            _spread("Branches", "branches"),
            Column("Branches (%)", "{branches_percent:.2f}"),
        ),
        _table(
            "time-to-target",
            "Time to the baseline's coverage",
            "The time to reach the baseline's median final edges. A round that never does is censored at the "
            "budget, and the Kaplan-Meier median is missing when most are. This table is descriptive.",
            summaries.time_to_target(stored),
            _BASELINE,
            Column("Edges", "{target_edges:,.0f}"),
            Column("Reached", "{reached}/{rounds}"),
            Column("Median (s)", "{median_seconds:.1f}", unless_all=""),
            Column("Baseline reached", "{baseline_reached}/{baseline_rounds}"),
            Column("Baseline median (s)", "{baseline_median_seconds:.1f}"),
        ),
        _table(
            "effort",
            "CPU and throughput",
            "Means over finished rounds. CPU is the share of np times the budget that a campaign used. "
            "Interference is the most that other processes took of its cores in any round. Of the inputs "
            "that the engine generated, the fleet accepted some, and AFL++ imported some of those.",
            summaries.effort(stored),
            Column("CPU (%)", "{cpu_percent:.0f}"),
            Column("Interference (%)", "{interference_percent:.0f}"),
            Column("AFL++ runs/s", "{afl_executions_per_second:,.0f}"),
            Column("Generated", "{generated:,.0f}"),
            Column("Accepted", "{accepted:,.0f}"),
            Column("Per CPU hour", "{accepted_per_cpu_hour:,.0f}"),
            Column("Imported", "{imported:,.0f}"),
            Column("Crashes", "{crashes:,.1f}"),
        ),
        _table(
            "time-to-fault",
            "Time to each fault",
            "A round that never finds the fault is censored at the budget. The Kaplan-Meier median is "
            "missing when most are, and the restricted mean counts each as the budget.",
            summaries.time_to_fault(stored),
            Column("Fault", "{fault}"),
            Column("Found", "{reached}/{rounds}"),
            Column("Median (s)", "{median_seconds:.1f}", unless_all=""),
            Column("Restricted mean (s)", "{restricted_mean_seconds:.1f}"),
        ),
        _table(
            "problems",
            "Campaigns that failed, were retried or were not run",
            "A campaign that did not finish adds no value to any mean, and its round is left unpaired.",
            summaries.problems(stored),
            Column("Campaigns", "{campaigns}"),
            Column("Outcome", "{outcome}", numeric=False),
            Column("Reason", "{reason}", numeric=False),
        ),
    ]
    return {table.name: table for table in tables if not table.data.empty}


def _table(name: str, title: str, caption: str, rows: Iterable[summaries.Row], *columns: Column) -> Table:
    return Table(name, title, caption, [*_CELL, *columns], pd.DataFrame(list(rows)))
