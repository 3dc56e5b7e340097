"""Compares each cell with its baselines, round by round."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from symfleet.analysis import statistics
from symfleet.analysis.cells import contrast_columns, contrasts, same_build
from symfleet.analysis.statistics import ALPHA, Sample
from symfleet.analysis.stored import Stored

METRICS = {
    "edges": "final edges",
    "auc": "AUC",
    "lines": "lines",
    "branches": "branches",
    "faults": "faults found",
}
_WITHIN_BUILD = ("edges", "auc")
FAMILY = ["study", "metric", "arm", "setting", "baseline", "baseline_setting"]
"""Holm's family spans the targets and the values of np, so it also pays for picking the best np."""
TOO_FEW = "too few rounds"
COLUMNS = [
    *("study", "target", "metric", "arm", "setting", "np", "baseline", "baseline_setting", "baseline_np"),
    *("rounds", "mean_difference", "ci_low", "ci_high", "p_value", "p_adjusted", "effect_size"),
    *("mean", "baseline_mean", "ratio", "ratio_low", "ratio_high", "wins", "losses"),
    *("family_size", "rounds_needed", "verdict"),
]


def compare(stored: Stored) -> pd.DataFrame:
    table = pd.DataFrame(list(_rows(stored)), columns=COLUMNS)
    if table.empty:
        return table
    families = table.groupby(FAMILY)["p_value"]
    table["p_adjusted"] = families.transform(lambda p_values: statistics.holm(p_values.to_numpy()))
    table["family_size"] = families.transform("size")
    table["rounds_needed"] = table["family_size"].map(statistics.rounds_needed)
    shown = table["p_adjusted"] <= ALPHA
    table["verdict"] = np.select(
        [shown & (table["mean_difference"] > 0), shown, table["rounds"] < table["rounds_needed"]],
        ["better", "worse", TOO_FEW],
        "inconclusive",
    )
    return table


def _rows(stored: Stored) -> Iterator[dict[str, object]]:
    for cell, rounds, baseline, baseline_rounds in contrasts(stored):
        pairs = rounds.merge(baseline_rounds, on=["round", "hardware"], suffixes=("", "_baseline"))
        for metric in METRICS:
            values = pairs[[metric, f"{metric}_baseline"]].dropna().to_numpy(np.float64)
            if len(values) and (metric not in _WITHIN_BUILD or same_build(rounds, baseline_rounds)):
                yield contrast_columns(cell, baseline) | {"metric": metric} | _estimates(*values.T)


def _estimates(arm: Sample, baseline: Sample) -> dict[str, float]:
    differences = arm - baseline
    low, high = statistics.mean_interval(differences)
    estimates = {
        "rounds": len(differences),
        "mean_difference": differences.mean(),
        "ci_low": low,
        "ci_high": high,
        "p_value": statistics.randomisation_p(differences),
        "effect_size": statistics.vargha_delaney(arm, baseline),
        "mean": arm.mean(),
        "baseline_mean": baseline.mean(),
        "wins": (differences > 0).sum(),
        "losses": (differences < 0).sum(),
    }
    if arm.all() and baseline.all():
        logs = np.log(arm / baseline)
        ratios = np.exp([logs.mean(), *statistics.mean_interval(logs)])
        estimates |= zip(("ratio", "ratio_low", "ratio_high"), ratios, strict=True)
    return estimates
