"""What each setting changes, against the one that it is like. Each group of settings is shown apart."""

import math
from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import Row, deviation, mean
from symfleet.analysis.charts.forest import READING, Tree, forest
from symfleet.analysis.declared import DEFAULT_SETTING, Cell, MetricName
from symfleet.analysis.metrics import METRICS, percentages, values
from symfleet.analysis.outputs.comparisons import FAMILIES
from symfleet.analysis.results import Results
from symfleet.analysis.stored import ARMS
from symfleet.analysis.style import Plot, Styles, capitalised
from symfleet.analysis.table import Column, Table

_ARM_STYLES = Styles((arm, DEFAULT_SETTING) for arm in ARMS)


def produce(results: Results) -> Iterator[Table | Plot]:
    settings, groups = results.notes.settings, dict[str, list[Cell]]()
    for cell in results.cells:
        if like := settings[cell.setting].like:
            members = groups.setdefault(settings[cell.setting].group or "effects", [])
            members += (each for each in (cell._replace(setting=like), cell) if each in results.cells)
    for group, members in groups.items():
        cells = [cell for cell in results.cells if cell in members]
        for index, metric in enumerate(results.notes.metrics):
            rows = [_row(results, cell, metric, group) for cell in cells]
            if not any("ratio" in row for row in rows) and index:
                continue
            if not index:
                yield from _figure(group, metric, rows, list(settings))
            yield _table(results, group, metric, rows, folded=index > 0)


def _row(results: Results, cell: Cell, metric: MetricName, group: str) -> Row:
    rounds, notes = results.cells[cell], results.notes.settings[cell.setting]
    row = cell._asdict()
    if notes.like and (notes.group or "effects") == group:
        row |= results.comparison(cell, cell._replace(setting=notes.like), metric)
        row["activity"] = mean(rounds.counter(notes.counter)) if notes.counter else None
    measured = values(metric, rounds)
    row |= {
        "value": mean(measured),
        "value_sd": deviation(measured),
        "percent": mean(percentages(metric, rounds)),
    }
    over_afl = results.compared(**cell._asdict(), metric=metric, baseline="afl") if cell.arm != "afl" else []
    return row | rounds.counts() | {"points_over_afl": over_afl[0]["points"] if over_afl else None}


def _figure(group: str, metric: MetricName, rows: list[Row], settings: list[str]) -> Iterator[Plot]:
    rows = [row for row in rows if not math.isnan(row.get("ratio", math.nan))]
    sized = len({row["np"] for row in rows}) > 1
    trees = [
        Tree(
            f"{row['target']}, np = {row['np']}" if sized else row["target"],
            f"{row['setting']} / {row['baseline_setting']}",
            _ARM_STYLES.points(row["arm"], DEFAULT_SETTING),
            row,
        )
        for row in rows
    ]
    lines = [tree.line for tree in sorted(trees, key=lambda tree: settings.index(tree.comparison["setting"]))]
    label = capitalised(METRICS[metric].label)
    if trees:
        yield Plot(
            group,
            f"{label} of each setting over those of the one that it is like: {READING}",
            forest(trees, lines, f"{label}: the first setting over the second", one_scale=False),
        )


def _table(results: Results, group: str, metric: MetricName, rows: list[Row], folded: bool) -> Table:
    label = METRICS[metric].label
    return Table(
        f"{group}-{metric}".replace("_", "-"),
        f"{capitalised(group)}: {label}",
        "The mean and standard deviation over finished rounds, and the paired gain over the setting named "
        f"under Baseline. p is adjusted by Holm's method {FAMILIES[results.notes.family]}. Where it is "
        "shown, activity is the mean of the feature's own counter: at zero, the feature never came into "
        "play.",
        [
            *columns.CELL,
            columns.ROUNDS,
            columns.spread(capitalised(label), "value"),
            Column("Share (%)", "{percent:.2f}"),
            Column("Over AFL++ (pp)", "{points_over_afl:+.2f}"),
            columns.BASELINE,
            columns.POINTS,
            columns.RATIO,
            columns.P_HOLM,
            columns.VERDICT,
            Column("Activity", "{activity:,.0f}"),
        ],
        rows,
        folded,
    )
