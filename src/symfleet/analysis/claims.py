"""Judges the claims of a config by one stated rule."""

from collections.abc import Collection, Iterator, Mapping

from symfleet.analysis import columns
from symfleet.analysis.cells import Rounds, Row
from symfleet.analysis.comparisons import INCONCLUSIVE, contrast_columns, estimates
from symfleet.analysis.declared import Cell, Check, Claim
from symfleet.analysis.manifest import Manifest
from symfleet.analysis.metrics import METRICS, paired
from symfleet.analysis.statistics import ALPHA, rounds_needed
from symfleet.analysis.table import MISSING, Column, Table

SUPPORTED, CONTRADICTED, NOT_RUN = "supported", "contradicted", "not run"
_UNITS = {"ratio": "\N{MULTIPLICATION SIGN}", "points": " pp"}
_RULE = (
    "A comparison supports its bound when its whole interval is on the claimed side, and contradicts it "
    "when all is on the other. The intervals of one claim hold together at 95%, by Bonferroni's method, and "
    "decide nothing with fewer rounds than a randomisation test needs at that level. A claim is "
    "contradicted if any check is, supported if all are, not run if a needed cell has no finished pair, and "
    "otherwise inconclusive."
)
# The verdict of several is the first of these that any of them has.
_EVERY = (CONTRADICTED, NOT_RUN, INCONCLUSIVE, SUPPORTED)
_SOME = (SUPPORTED, NOT_RUN, INCONCLUSIVE, CONTRADICTED)


def claim_tables(manifest: Manifest, cells: Mapping[Cell, Rounds]) -> Iterator[Table]:
    claims: list[Row] = []
    details: list[Row] = []
    for name, claim in manifest.claims.items():
        checks = [[{"claim": name} | row for row in _judged(check, claim, cells)] for check in claim.checks]
        verdicts = [
            _combined(check.quantifier, rows) for check, rows in zip(claim.checks, checks, strict=True)
        ]
        ours = (_summary(check, rows) for check, rows in zip(claim.checks, checks, strict=True))
        claims.append(
            {
                "claim": name,
                "statement": claim.statement,
                "reported": claim.reported or None,
                "needs": "; ".join(dict.fromkeys(map(_bound, claim.checks))),
                "ours": "; ".join(dict.fromkeys(filter(None, ours))) or None,
                "verdict": min(verdicts, key=_EVERY.index),
            }
        )
        details += (row for rows in checks for row in rows)
    if not claims:
        return
    yield Table(
        "claims",
        "Claims",
        f"{_RULE} {_versions(manifest)}",
        [
            Column("Claim", "{statement}", numeric=False),
            Column("Reported", "{reported}", numeric=False),
            Column("Needs", "{needs}", numeric=False),
            Column("Ours [interval]", "{ours}", numeric=False, unless_all=""),
            columns.VERDICT,
        ],
        claims,
    )
    yield Table(
        "claims-checks",
        "The checks behind the claims",
        "A check of every target needs each of its rows to hold, and a check of some target needs one.",
        [
            Column("Claim", "{claim}", numeric=False),
            *columns.CELL,
            columns.BASELINE,
            Column("Metric", lambda row: METRICS[row["metric"]].label, numeric=False),
            Column("Needs", "{needs}", numeric=False),
            Column("Rounds", "{rounds}"),
            columns.interval("Ratio [interval]", "ratio", ".3f"),
            columns.interval("Gain (pp) [interval]", "points", "+.2f"),
            columns.VERDICT,
        ],
        details,
        folded=True,
    )


def _judged(check: Check, claim: Claim, cells: Mapping[Cell, Rounds]) -> Iterator[Row]:
    family = sum(len(each.targets) for each in claim.checks)
    side, bound = check.bound
    for cell, baseline in check.pairs():
        row: Row = contrast_columns(cell, baseline) | {
            "metric": check.metric,
            "needs": _bound(check),
        }
        pairs = (
            paired(check.metric, cells[cell], cells[baseline]) if {cell, baseline} <= cells.keys() else None
        )
        if pairs is None:
            yield row | {"rounds": 0, "verdict": NOT_RUN}
            continue
        row |= estimates(pairs, ALPHA / family)
        over, under = row[f"{check.unit}_low"] > bound, row[f"{check.unit}_high"] < bound
        if row["rounds"] < rounds_needed(family) or not (over or under):
            yield row | {"verdict": INCONCLUSIVE}
        else:
            yield row | {"verdict": SUPPORTED if over == (side == "above") else CONTRADICTED}


def _bound(check: Check) -> str:
    side, bound = check.bound
    count, some = len(check.targets), "all" if check.quantifier == "every" else "one of"
    where = f"{some} {count} targets" if count > 1 else check.targets[0]
    return f"{side} {bound:g}{_UNITS[check.unit]} on {where}"


def _combined(quantifier: str, rows: Collection[Row]) -> str:
    return str(min((row["verdict"] for row in rows), key=(_EVERY if quantifier == "every" else _SOME).index))


def _summary(check: Check, rows: list[Row]) -> str | None:
    """Of many targets, it gives the one on which the check depends most."""
    form, unit = "#.4g" if check.unit == "ratio" else "+.2f", _UNITS[check.unit]
    column = columns.interval("", check.unit, form)
    shown = [row for row in rows if column.show(row) != MISSING]
    if not shown:
        return None
    lowest = (check.above is not None) == (check.quantifier == "every")
    extreme = (min if lowest else max)(shown, key=lambda row: row[check.unit])
    chosen, prefix = (shown, "") if len(shown) <= 2 else ([extreme], "least " if lowest else "most ")
    found = ", ".join(f"{column.show(row)}{unit} on {row['target']}" for row in chosen)
    return f"{prefix}{found} (np {check.np} against {columns.baseline_name(extreme)})"


def _versions(manifest: Manifest) -> str:
    claimed = {
        target for claim in manifest.claims.values() for check in claim.checks for target in check.targets
    }
    packages = (p for notes in manifest.builds if notes.target in claimed for p in notes.packages.split(", "))
    programs = (
        f"{name} {' or '.join(found)}"
        for name, found in manifest.versions.items()
        if name in ("symfleet", "AFL++")
    )
    ours = ", ".join(dict.fromkeys(filter(None, (*programs, *packages))))
    theirs = f" The reported figures come from {manifest.claimed_with}." if manifest.claimed_with else ""
    return f"Ours come from {ours}.{theirs}"
