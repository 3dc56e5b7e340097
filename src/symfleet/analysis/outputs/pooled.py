"""What each setting changes over all targets together, for choosing a default that must serve them all."""

from collections.abc import Iterator

import numpy as np

from symfleet.analysis import columns, statistics
from symfleet.analysis.cells import Row
from symfleet.analysis.comparisons import contrast_columns
from symfleet.analysis.declared import Cell
from symfleet.analysis.metrics import METRICS, Pairs, paired
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table


def produce(results: Results) -> Iterator[Table]:
    metric = results.notes.metrics[0]
    pools: dict[tuple[Cell, Cell], dict[str, Pairs]] = {}
    for cell, baseline in results.contrasts:
        pairs = paired(metric, results.finished[cell], results.finished[baseline])
        is_parent = baseline == cell._replace(setting=results.notes.settings[cell.setting].like or "")
        if is_parent and pairs and pairs.arm.all() and pairs.baseline.all():
            contrast = cell._replace(target="all"), baseline._replace(target="all")
            pools.setdefault(contrast, {})[cell.target] = pairs
    yield Table(
        "pooled",
        f"Each setting over all targets: {METRICS[metric].label}",
        "The geometric mean of a setting's value over its baseline's, with each round of each target as "
        "one pair. The interval speaks of these targets alone, and is not adjusted for the number of "
        "settings. A target with a value of zero is left out.",
        [
            columns.SETTING,
            columns.NP,
            columns.ARM,
            columns.BASELINE,
            Column("Pairs won", "{wins}/{pairs}"),
            columns.RATIO,
            Column("Worst target", "{worst} {worst_ratio:.3f}"),
            Column("Best target", "{best} {best_ratio:.3f}"),
        ],
        [contrast_columns(*contrast) | _pooled(targets) for contrast, targets in pools.items()],
    )


def _pooled(targets: dict[str, Pairs]) -> Row:
    arm = np.concatenate([pairs.arm for pairs in targets.values()])
    baseline = np.concatenate([pairs.baseline for pairs in targets.values()])
    ratio, low, high = statistics.ratio_interval(arm, baseline)
    each = sorted(
        (statistics.ratio_interval(pairs.arm, pairs.baseline)[0], target) for target, pairs in targets.items()
    )
    return {
        "pairs": len(arm),
        "wins": int((arm > baseline).sum()),
        "ratio": ratio,
        "ratio_low": low,
        "ratio_high": high,
        "worst": each[0][1],
        "worst_ratio": each[0][0],
        "best": each[-1][1],
        "best_ratio": each[-1][0],
    }
