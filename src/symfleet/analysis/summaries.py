"""The numbers of the descriptive tables. A campaign that did not finish is counted, and adds no value."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from symfleet.analysis.cells import Cell, Curves, cells, contrast_columns, contrasts, same_build
from symfleet.analysis.statistics import Sample
from symfleet.analysis.stored import Stored
from symfleet.analysis.survival import waiting

Row = dict[str, object]


def coverage(stored: Stored) -> Iterator[Row]:
    for row, ok in _counted(stored.trials):
        edges = ok["edges"]
        yield row | {
            "total_edges": ok["total_edges"].max(),
            "seed_edges": ok["seed_edges"].mean(),
            "edges": edges.mean(),
            "edges_sd": edges.std(),
            "edges_median": edges.median(),
            "edges_min": edges.min(),
            "edges_max": edges.max(),
            "edges_percent": 100 * (edges / ok["total_edges"]).mean(),
            "points_over_seeds": 100 * ((edges - ok["seed_edges"]) / ok["total_edges"]).mean(),
            "auc": ok["auc"].mean(),
            "mean_edges_over_time": (ok["auc"] / ok["seconds"]).mean(),
        }


def source_coverage(stored: Stored) -> Iterator[Row]:
    for row, ok in _counted(stored.trials):
        if ok["lines"].notna().any():
            for unit in ("lines", "branches"):
                row[unit] = ok[unit].mean()
                row[f"{unit}_sd"] = ok[unit].std()
                row[f"total_{unit}"] = ok[f"total_{unit}"].max()
                row[f"{unit}_percent"] = 100 * (ok[unit] / ok[f"total_{unit}"]).mean()
            yield row


def effort(stored: Stored) -> Iterator[Row]:
    for row, ok in _counted(stored.trials):
        if len(ok):
            cpu_seconds = ok["cpu_seconds"].where(ok["cpu_seconds"] > 0)
            yield row | {
                "physical_cores": ok["physical_cores"].max(),
                "cpu_percent": 100 * (ok["cpu_seconds"] / ok["np"] / ok["seconds"]).mean(),
                "interference_percent": 100 * ok["interference"].max(),
                "afl_executions_per_second": (ok["afl_executions"] / ok["seconds"]).mean(),
                **{name: ok[name].mean() for name in ("generated", "accepted", "imported", "crashes")},
                "accepted_per_cpu_hour": 3600 * (ok["accepted"] / cpu_seconds).mean(),
            }


def time_to_target(stored: Stored) -> Iterator[Row]:
    curves = Curves(stored.curves)
    for cell, rounds, baseline, baseline_rounds in contrasts(stored):
        if same_build(rounds, baseline_rounds):
            # The lower of two middle values, so that the baseline's own median time is never censored.
            edges = baseline_rounds["edges"].quantile(0.5, interpolation="lower")
            row = contrast_columns(cell, baseline) | {"target_edges": edges}
            for prefix, trials in (("", rounds), ("baseline_", baseline_rounds)):
                times = np.array([curves.time_to(campaign, edges) for campaign in trials["campaign"]])
                found = {"rounds": len(times)} | waiting(times, trials["seconds"].max())._asdict()
                row |= {prefix + name: value for name, value in found.items()}
            yield row


def faults_found(stored: Stored) -> Iterator[Row]:
    for row, ok in _counted(stored.trials.dropna(subset="planted_faults")):
        found = stored.faults[stored.faults["campaign"].isin(ok["campaign"])]
        yield row | {
            "planted_faults": ok["planted_faults"].max(),
            "faults": ok["faults"].mean(),
            "faults_min": ok["faults"].min(),
            "faults_max": ok["faults"].max(),
            "faults_percent": 100 * (ok["faults"] / ok["planted_faults"]).mean(),
            "faults_in_any_round": found["fault"].nunique() if len(ok) else np.nan,
        }


def time_to_fault(stored: Stored) -> Iterator[Row]:
    for cell, budget, times_by_fault in fault_times(stored):
        for fault, times in times_by_fault.items():
            yield cell._asdict() | {"fault": fault, "rounds": len(times)} | waiting(times, budget)._asdict()


def fault_times(stored: Stored) -> Iterator[tuple[Cell, float, dict[int, Sample]]]:
    """For each cell with planted faults: its budget, and each fault's time in every round."""
    planted = {(notes.target, notes.build): notes.faults for notes in stored.manifest.builds}
    found = stored.faults.groupby(["campaign", "fault"])["seconds"].min().to_dict()
    for cell, rounds in cells(stored.ok).items():
        campaigns = list(rounds["campaign"])
        if faults := planted.get((cell.target, rounds["build"].iloc[0])):
            times = {
                n: np.array([found.get((campaign, n), np.inf) for campaign in campaigns]) for n in faults
            }
            yield cell, rounds["seconds"].max(), times


def problems(stored: Stored) -> Iterator[Row]:
    """The campaigns that failed, were not run, or finished only at a later attempt."""
    for cell, rounds in cells(stored.trials.dropna(subset="reason")).items():
        for (status, reason), alike in rounds.groupby(["status", "reason"], sort=False):
            outcome = {"ok": "retried", "not_run": "not run"}.get(str(status), status)
            yield cell._asdict() | {"campaigns": len(alike), "outcome": outcome, "reason": reason}


def _counted(trials: pd.DataFrame) -> Iterator[tuple[Row, pd.DataFrame]]:
    for cell, rounds in cells(trials).items():
        ok = rounds[rounds["status"] == "ok"]
        counts = {
            "seconds": rounds["seconds"].max(),
            "planned": len(rounds),
            "rounds": len(ok),
            "failed": (rounds["status"] == "failed").sum(),
            "not_run": (rounds["status"] == "not_run").sum(),
        }
        yield cell._asdict() | counts, ok
