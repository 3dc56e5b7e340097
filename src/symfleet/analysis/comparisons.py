"""Compares each cell with its baselines, round by round."""

from collections.abc import Iterator, Mapping

import numpy as np

from symfleet.analysis import statistics
from symfleet.analysis.cells import Rounds, Row, series_name
from symfleet.analysis.declared import Cell, MetricName
from symfleet.analysis.manifest import StudyNotes
from symfleet.analysis.metrics import METRICS, Pairs, paired
from symfleet.analysis.statistics import ALPHA

USUAL_METRICS: tuple[MetricName, ...] = ("edges", "auc", "lines", "branches", "faults")
TOO_FEW, INCONCLUSIVE = "too few rounds", "inconclusive"
COLUMNS = [
    *("study", "target", "metric", "arm", "setting", "np", "baseline", "baseline_setting", "baseline_np"),
    *("rounds", "mean_difference", "ci_low", "ci_high", "p_value", "p_adjusted", "effect_size"),
    *("mean", "baseline_mean", "ratio", "ratio_low", "ratio_high", "points", "points_low", "points_high"),
    *("wins", "losses", "family", "family_size", "rounds_needed", "verdict"),
]


def contrasts(notes: StudyNotes, finished: Mapping[Cell, Rounds]) -> Iterator[tuple[Cell, Cell]]:
    """Every cell with each of its baselines, where both have finished campaigns."""
    for cell in finished:
        baselines = dict.fromkeys(to.applied_to(cell) for to in notes.baselines if to.of.matches(cell))
        yield from ((cell, baseline) for baseline in baselines if baseline != cell and baseline in finished)


def contrast_columns(cell: Cell, baseline: Cell) -> Row:
    return cell._asdict() | {
        "baseline": baseline.arm,
        "baseline_setting": baseline.setting,
        "baseline_np": baseline.np,
    }


def is_shown(comparison: Row) -> bool:
    return comparison["verdict"] not in (TOO_FEW, INCONCLUSIVE)


def compare(notes: StudyNotes, finished: Mapping[Cell, Rounds]) -> list[Row]:
    """Holm's family always spans the targets and the values of np, so it pays for picking the best np."""
    rows: list[Row] = []
    families: dict[tuple[str, str], list[Row]] = {}
    for cell, baseline in contrasts(notes, finished):
        family = "whole study"
        if notes.family == "contrast":
            family = " against ".join(series_name(each.arm, each.setting) for each in (cell, baseline))
        for metric in dict.fromkeys((*notes.metrics, *USUAL_METRICS)):
            if pairs := paired(metric, finished[cell], finished[baseline]):
                row = contrast_columns(cell, baseline) | {"metric": metric, "family": family}
                rows.append(row | estimates(pairs) | _evidence(pairs))
                families.setdefault((metric, family), []).append(rows[-1])
    for members in families.values():
        adjusted = statistics.holm(np.array([row["p_value"] for row in members]))
        needed = statistics.rounds_needed(len(members))
        for row, p in zip(members, adjusted, strict=True):
            row |= {"p_adjusted": p, "family_size": len(members), "rounds_needed": needed}
            row["verdict"] = _verdict(row)
    return rows


def estimates(pairs: Pairs, alpha: float = ALPHA) -> Row:
    differences = pairs.arm - pairs.baseline
    difference = np.array([differences.mean(), *statistics.mean_interval(differences, alpha=alpha)])
    ratio = statistics.ratio_interval(pairs.arm, pairs.baseline, alpha)
    return {
        "rounds": len(differences),
        **dict(zip(("mean_difference", "ci_low", "ci_high"), difference, strict=True)),
        **dict(zip(("ratio", "ratio_low", "ratio_high"), ratio, strict=True)),
        **dict(zip(("points", "points_low", "points_high"), 100 * difference / pairs.total, strict=True)),
    }


def _evidence(pairs: Pairs) -> Row:
    differences = pairs.arm - pairs.baseline
    return {
        "p_value": statistics.randomisation_p(differences),
        "effect_size": statistics.vargha_delaney(pairs.arm, pairs.baseline),
        "mean": pairs.arm.mean(),
        "baseline_mean": pairs.baseline.mean(),
        "wins": int((differences > 0).sum()),
        "losses": int((differences < 0).sum()),
    }


def _verdict(row: Row) -> str:
    if row["p_adjusted"] <= ALPHA:
        more, less = METRICS[row["metric"]].words
        return more if row["mean_difference"] > 0 else less
    return TOO_FEW if row["rounds"] < row["rounds_needed"] else INCONCLUSIVE
