"""Groups trials into cells, each with its measurements as arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from symfleet.analysis.declared import DEFAULT_SETTING, Cell
from symfleet.analysis.statistics import Sample
from symfleet.analysis.stored import ARMS, CELL, Stored

ARM_NAMES = {"afl": "AFL++", "hybrid": "hybrid", "concolic": "concolic", "serial": "serial"}
_COUNTER = "counter "
"""Keeps a counter apart from a column of its name."""
Row = dict[str, Any]
_Columns = Mapping[str, NDArray[Any]]


def series_name(arm: str, setting: str) -> str:
    return ARM_NAMES[arm] if setting == DEFAULT_SETTING else f"{ARM_NAMES[arm]} ({setting})"


def mean(values: Sample) -> float:
    """Of those that were measured."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def deviation(values: Sample) -> float:
    known = values[~np.isnan(values)]
    return float(known.std(ddof=1)) if len(known) > 1 else np.nan


def quotient(above: Any, below: Any) -> Any:
    """Missing where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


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


class Rounds:
    """The trials of one cell. A campaign that did not finish is counted, and adds no value."""

    def __init__(self, columns: _Columns, rows: NDArray[np.intp], curves: Curves) -> None:
        self._columns, self._planned, self._curves = columns, rows, curves
        self._ok = rows[columns["status"][rows] == "ok"]
        self.budget = float(columns["seconds"][rows].max())
        self.build = str(columns["build"][rows[0]])
        """Edges are numbered by the compiler, so they compare only within a build."""

    def __len__(self) -> int:
        return len(self._ok)

    def __getitem__(self, column: str) -> Sample:
        """For each finished round."""
        values: Sample = self._columns[column][self._ok]
        return values

    def planned(self, column: str) -> NDArray[Any]:
        """For each round, finished or not."""
        return self._columns[column][self._planned]

    def mean(self, column: str) -> float:
        return mean(self[column])

    def has(self, column: str) -> bool:
        return not np.isnan(self[column]).all()

    def counter(self, name: str) -> Sample:
        """A campaign leaves out the counters that stayed at zero."""
        return (
            np.nan_to_num(self[_COUNTER + name]) if _COUNTER + name in self._columns else np.zeros(len(self))
        )

    def edges_at(self, times: Sample) -> Sample:
        return np.array([self._curves.edges_at(str(campaign), times) for campaign in self["campaign"]])

    def times_to(self, edges: float | Sample) -> Sample:
        """Infinite where a round never got there."""
        goals = zip(self["campaign"], np.broadcast_to(edges, len(self)), strict=True)
        return np.array([self._curves.time_to(str(campaign), goal) for campaign, goal in goals])

    def counts(self) -> Row:
        status = self.planned("status")
        lost = {name: int((status == name).sum()) for name in ("failed", "not_run")}
        return {"seconds": self.budget, "planned": len(status), "rounds": len(self), **lost}

    def paired_with(self, other: "Rounds") -> tuple["Rounds", "Rounds"] | None:
        """Both, cut down to the rounds that they finished on like hardware."""
        _, mine, theirs = np.intersect1d(self["round"], other["round"], return_indices=True)
        alike = self["hardware"][mine] == other["hardware"][theirs]
        if not alike.any():
            return None
        return (
            Rounds(self._columns, self._ok[mine[alike]], self._curves),
            Rounds(self._columns, other._ok[theirs[alike]], self._curves),
        )


def cells(stored: Stored) -> dict[Cell, Rounds]:
    """In the order of the config."""
    counters = stored.counters.set_index("campaign").add_prefix(_COUNTER)
    trials = stored.trials.join(counters, on="campaign").sort_values("round", kind="stable")
    columns = {str(name): column.to_numpy() for name, column in trials.items()}
    curves, studies = Curves(stored.curves), stored.manifest.studies
    subjects = list(dict.fromkeys(zip(stored.trials["study"], stored.trials["target"], strict=True)))
    found: dict[Cell, list[int]] = {}
    for index, (study, target, setting, cores, arm) in enumerate(
        zip(*map(columns.__getitem__, CELL), strict=True)
    ):
        found.setdefault(Cell(study, target, setting, int(cores), arm), []).append(index)

    def place(cell: Cell) -> tuple[int, ...]:
        setting = list(studies[cell.study].settings).index(cell.setting)
        return subjects.index(cell[:2]), setting, cell.np, ARMS.index(cell.arm)

    return {cell: Rounds(columns, np.array(found[cell]), curves) for cell in sorted(found, key=place)}
