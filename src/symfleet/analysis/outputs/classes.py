"""Classes each target by what the hybrid gains over AFL++."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import Row, series_name
from symfleet.analysis.comparisons import TOO_FEW
from symfleet.analysis.metrics import BETTER, WORSE
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table

MARGIN = 0.01


def class_of(comparison: Row) -> str:
    low, high = comparison["ratio_low"] - 1, comparison["ratio_high"] - 1
    if comparison["verdict"] == BETTER:
        return "effective" if low > MARGIN else "marginal"
    if comparison["verdict"] == WORSE:
        return "harmful"
    return (
        "no effect" if comparison["verdict"] != TOO_FEW and low >= -MARGIN and high <= MARGIN else "undecided"
    )


def produce(results: Results) -> Iterator[Table]:
    contrasts: dict[tuple[str, ...], list[Row]] = {}
    for row in results.compared(metric="edges", arm="hybrid", baseline="afl"):
        contrasts.setdefault((row["target"], row["setting"], row["baseline_setting"]), []).append(row)
    sizes = sorted({row["np"] for rows in contrasts.values() for row in rows})
    yield Table(
        "classes",
        "What the hybrid gains on each target",
        "Replayed edges against AFL++'s. Effective: better after Holm's correction, with the whole 95% "
        f"interval over {MARGIN:.0%} above the baseline. Marginal: better, but perhaps by less. Harmful: "
        f"worse. No effect: the interval is within {MARGIN:.0%} either way. The best np is the one with the "
        "largest gain. That is a selection, so its gain and interval lean high; its p pays for the choice.",
        [
            columns.TARGET,
            columns.SETTING,
            Column(
                "Baseline", lambda row: series_name(row["baseline"], row["baseline_setting"]), numeric=False
            ),
            *(Column(f"np {size}", f"{{class_np{size}}}", numeric=False) for size in sizes),
            Column("Best np", "{np}"),
            Column("Gain (edges)", "{mean_difference:+,.0f}"),
            columns.POINTS,
            columns.P_HOLM,
        ],
        [
            max(rows, key=lambda row: row["mean_difference"])
            | {f"class_np{row['np']}": class_of(row) for row in rows}
            for rows in contrasts.values()
        ],
    )
