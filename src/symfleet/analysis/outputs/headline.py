"""The hybrid against each of its baselines, in one row for each target."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import Row, series_name
from symfleet.analysis.declared import Cell
from symfleet.analysis.outputs.comparisons import FAMILIES
from symfleet.analysis.outputs.time_to_target import COMPRESSION, COMPRESSION_MEANING, race
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table

_TAKEN = ("baseline_mean", "ratio", "ratio_low", "ratio_high", "p_adjusted", "verdict")


def produce(results: Results) -> Iterator[Table]:
    rows: dict[Cell, Row] = {}
    baselines: dict[str, str] = {}
    for cell, baseline in results.contrasts:
        if cell.arm == "hybrid" and (comparison := results.comparison(cell, baseline, "edges")):
            rounds, field = results.finished[cell], f"{baseline.arm}_{baseline.setting}".replace(".", "_")
            baselines[field] = series_name(baseline.arm, baseline.setting)
            row = rows.setdefault(cell, cell._asdict() | rounds.counts() | {"edges": rounds.mean("edges")})
            row |= {f"{field}_{name}": comparison[name] for name in _TAKEN}
            if field == next(iter(baselines)):
                row["compression"] = race(rounds, results.finished[baseline])["compression"]
    against = (
        column
        for field, name in baselines.items()
        for column in (
            Column(name, f"{{{field}_baseline_mean:,.0f}}"),
            columns.interval("Ratio [95% CI]", f"{field}_ratio", ".3f"),
            columns.p_value("p (Holm)", f"{field}_p_adjusted"),
        )
    )
    yield Table(
        "summary",
        "The hybrid against its baselines",
        "Mean final edges by replay. After each baseline comes the geometric mean of the hybrid's edges "
        "over its own, paired by round, and a randomisation test's p, adjusted "
        f"{FAMILIES[results.notes.family]}. {COMPRESSION_MEANING} It is against the first baseline.",
        [
            columns.TARGET,
            columns.SETTING,
            columns.NP,
            columns.BUDGET,
            columns.ROUNDS,
            Column("hybrid", "{edges:,.0f}"),
            *against,
            COMPRESSION,
        ],
        list(rows.values()),
    )
