"""Groups trials into cells, and finds each cell's baselines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from symfleet.analysis.manifest import DEFAULT_SETTING
from symfleet.analysis.statistics import Sample
from symfleet.analysis.stored import ARMS, CELL, Stored

ARM_NAMES = {"afl": "AFL++", "hybrid": "hybrid", "concolic": "concolic", "serial": "serial"}


class Cell(NamedTuple):
    study: str
    target: str
    setting: str
    np: int
    arm: str


def series_name(arm: str, setting: str) -> str:
    return ARM_NAMES[arm] if setting == DEFAULT_SETTING else f"{ARM_NAMES[arm]} ({setting})"


def cells(trials: pd.DataFrame) -> dict[Cell, pd.DataFrame]:
    """Each cell's trials by round. Studies, targets and settings keep the order of the config."""
    rank = {name: {value: i for i, value in enumerate(trials[name].unique())} for name in CELL[:3]}
    found = {
        Cell(str(study), str(target), str(setting), int(rounds["np"].iloc[0]), str(arm)): rounds
        for (study, target, setting, _, arm), rounds in trials.sort_values("round").groupby(CELL)
    }

    def order(cell: Cell) -> tuple[int, ...]:
        return *(rank[name][getattr(cell, name)] for name in rank), cell.np, ARMS.index(cell.arm)

    return {cell: found[cell] for cell in sorted(found, key=order)}


def contrasts(stored: Stored) -> Iterator[tuple[Cell, pd.DataFrame, Cell, pd.DataFrame]]:
    """Every cell with each of its baselines, where both have finished campaigns."""
    finished = cells(stored.ok)
    for cell, rounds in finished.items():
        baselines = dict.fromkeys(
            cell._replace(arm=to.arm or cell.arm, setting=to.setting or cell.setting, np=to.np or cell.np)
            for to in stored.manifest.studies[cell.study].baselines
        )
        for baseline in baselines:
            if baseline != cell and baseline in finished:
                yield cell, rounds, baseline, finished[baseline]


def contrast_columns(cell: Cell, baseline: Cell) -> dict[str, object]:
    return cell._asdict() | {
        "baseline": baseline.arm,
        "baseline_setting": baseline.setting,
        "baseline_np": baseline.np,
    }


def same_build(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Edges are numbered by the compiler, so they compare only within a build."""
    return bool(one["build"].iloc[0] == other["build"].iloc[0])


class Curves:
    """The edges of each campaign over time, as step functions."""

    def __init__(self, curves: pd.DataFrame) -> None:
        ordered = curves.sort_values("seconds", kind="stable")
        self._seconds, self._edges = ordered["seconds"].to_numpy(), ordered["edges"].to_numpy()
        self._rows = ordered.groupby("campaign").indices

    def edges_at(self, campaign: str, times: Sample) -> Sample:
        rows = self._rows[campaign]
        return np.append(0.0, self._edges[rows])[np.searchsorted(self._seconds[rows], times, side="right")]

    def time_to(self, campaign: str, edges: float) -> float:
        rows = self._rows[campaign]
        return float(self._seconds[rows][self._edges[rows] >= edges].min(initial=np.inf))
