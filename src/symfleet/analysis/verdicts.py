"""What the comparisons show, in a sentence for each family of them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from symfleet.analysis.cells import series_name
from symfleet.analysis.comparisons import FAMILY, METRICS, TOO_FEW

_HEADLINE_METRICS = ("faults", "edges")
_PHRASES = {
    "better": "better on",
    "worse": "worse on",
    "inconclusive": "no difference shown on",
    TOO_FEW: "too few rounds to say on",
}


class Verdict(NamedTuple):
    study: str
    contrast: str
    outcome: str


def verdicts(comparisons: pd.DataFrame) -> Iterator[Verdict]:
    headline = comparisons[comparisons["metric"].isin(_HEADLINE_METRICS)]
    for _, family in headline.groupby([*FAMILY, "np", "baseline_np"], sort=False):
        row = family.iloc[0]
        arm = series_name(row["arm"], row["setting"])
        baseline = series_name(row["baseline"], row["baseline_setting"])
        outcomes = [
            f"{phrase} {', '.join(targets)}"
            for verdict, phrase in _PHRASES.items()
            if (targets := list(map(_with_size, family[family["verdict"] == verdict].to_dict("records"))))
        ]
        baseline += "" if row["baseline_np"] == row["np"] else f" at np = {row['baseline_np']}"
        contrast = f"At np = {row['np']}, {arm} against {baseline} in {METRICS[row['metric']]}"
        yield Verdict(row["study"], contrast, "; ".join(outcomes))


def _with_size(row: Mapping[Any, Any]) -> str:
    size = f"{row['ratio'] - 1:+.1%}" if row["metric"] == "edges" else f"{row['mean_difference']:+.1f}"
    return f"{row['target']} ({size})"


def shortfall(comparisons: pd.DataFrame) -> str | None:
    """A warning when some comparison could not be significant, whatever its rounds gave."""
    short = comparisons[comparisons["verdict"] == TOO_FEW]
    if short.empty:
        return None
    fewest, most = short["rounds"].min(), short["rounds"].max()
    rounds = str(most) if fewest == most else f"{fewest} to {most}"
    which = "The" if len(short) == len(comparisons) else f"{len(short)} of the {len(comparisons)}"
    return (
        f"{which} comparisons have {rounds} paired round{'s' if most > 1 else ''}. After Holm's correction, "
        f"an arm that wins every round needs {short['rounds_needed'].max()} to be significant. "
        "Read their differences and intervals as a first look."
    )
