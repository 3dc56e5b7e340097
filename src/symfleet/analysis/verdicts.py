"""What the comparisons show, in a sentence for each contrast."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symfleet.analysis.cells import Row, series_name
from symfleet.analysis.comparisons import INCONCLUSIVE, TOO_FEW
from symfleet.analysis.metrics import METRICS
from symfleet.analysis.results import Results

_PHRASES = {INCONCLUSIVE: "no difference shown", TOO_FEW: "too few rounds to say"}


class Verdict(NamedTuple):
    contrast: str
    outcome: str


def verdicts(results: Results) -> Iterator[Verdict]:
    """On the study's first metric, and on planted faults."""
    contrasts: dict[str, dict[str, list[str]]] = {}
    for metric in dict.fromkeys(("faults", results.notes.metrics[0])):
        for row in results.compared(metric=metric):
            baseline = series_name(row["baseline"], row["baseline_setting"])
            baseline += "" if row["baseline_np"] == row["np"] else f" at np = {row['baseline_np']}"
            arm, label = series_name(row["arm"], row["setting"]), METRICS[row["metric"]].label
            outcomes = contrasts.setdefault(f"At np = {row['np']}, {arm} against {baseline} in {label}", {})
            outcomes.setdefault(row["verdict"], []).append(_with_size(row))
    for contrast, outcomes in contrasts.items():
        order = sorted(outcomes, key=lambda verdict: (verdict in _PHRASES, verdict))
        yield Verdict(contrast, "; ".join(f"{_PHRASES.get(v, v)} on {', '.join(outcomes[v])}" for v in order))


def _with_size(row: Row) -> str:
    absolute = row["metric"] == "faults" or math.isnan(row["ratio"])
    size = f"{row['mean_difference']:+.1f}" if absolute else f"{row['ratio'] - 1:+.1%}"
    if not absolute and row["ratio"] >= 2:
        size = f"{row['ratio']:.1f}\N{MULTIPLICATION SIGN}"
    return f"{row['target']} ({size})"


def shortfall(comparisons: Sequence[Row]) -> str | None:
    """A warning when some comparison could not be significant, whatever its rounds gave."""
    short = [row for row in comparisons if row["verdict"] == TOO_FEW]
    if not short:
        return None
    fewest, most = (pick(row["rounds"] for row in short) for pick in (min, max))
    rounds = str(most) if fewest == most else f"{fewest} to {most}"
    which = "The" if len(short) == len(comparisons) else f"{len(short)} of the {len(comparisons)}"
    return (
        f"{which} comparisons have {rounds} paired round{'s' if most > 1 else ''}. After Holm's correction, "
        f"an arm that wins every round needs {max(row['rounds_needed'] for row in short)} to be significant. "
        "Read their differences and intervals as a first look."
    )
