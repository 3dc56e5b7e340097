"""The tidy tables of a study: their columns, and how they are written, read and checked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pandas as pd

from symfleet.analysis.manifest import FORMAT, Manifest
from symfleet.errors import SymfleetError

ARMS = ("afl", "hybrid", "concolic", "serial")
STATUSES = ("ok", "failed", "not_run")
CELL = ["study", "target", "setting", "np", "arm"]
"""The campaigns of a cell differ only in their round."""

_TEXT, _COUNT, _REAL = "string", "Int64", "float64"
COLUMNS = {
    "trials": {
        "study": _TEXT,
        "target": _TEXT,
        "arm": _TEXT,
        "setting": _TEXT,
        "np": _COUNT,
        "round": _COUNT,
        "status": _TEXT,
        "seconds": _REAL,
        "cpu_seconds": _REAL,
        "total_edges": _COUNT,
        "seed_edges": _COUNT,
        "edges": _COUNT,
        "auc": _REAL,
        "lines": _COUNT,
        "total_lines": _COUNT,
        "branches": _COUNT,
        "total_branches": _COUNT,
        "faults": _COUNT,
        "planted_faults": _COUNT,
        "inputs": _COUNT,
        "crashes": _COUNT,
        "hangs": _COUNT,
        "executions": _COUNT,
        "generated": _COUNT,
        "accepted": _COUNT,
        "imported": _COUNT,
        "afl_executions": _COUNT,
        "elapsed_seconds": _REAL,
        "stop_reason": _TEXT,
        "physical_cores": _COUNT,
        "interference": _REAL,
        "failed_attempts": _COUNT,
        "reason": _TEXT,
        "started": _TEXT,
        "hardware": _TEXT,
        "build": _TEXT,
        "binaries": _TEXT,
        "campaign": _TEXT,
    },
    "curves": {"campaign": _TEXT, "seconds": _REAL, "edges": _COUNT},
    "faults": {"campaign": _TEXT, "fault": _COUNT, "seconds": _REAL},
}
_PLANNED = [*CELL, "round", "status", "seconds", "build", "campaign"]
_MEASURED = ["cpu_seconds", "total_edges", "seed_edges", "edges", "auc", "hardware"]


@dataclass(frozen=True)
class Stored:
    manifest: Manifest
    trials: pd.DataFrame
    curves: pd.DataFrame
    faults: pd.DataFrame

    @property
    def ok(self) -> pd.DataFrame:
        return self.trials[self.trials["status"] == "ok"]


def write_stored(
    folder: Path, manifest: Manifest, tables: Mapping[str, Iterable[Mapping[str, object]]]
) -> None:
    (folder / "study.json").write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    for name, columns in COLUMNS.items():
        table = pd.DataFrame(list(tables[name]), columns=list(columns)).astype(columns)
        table.to_csv(folder / f"{name}.csv", index=False)


def read_stored(folder: Path) -> Stored:
    manifest = _read_manifest(folder / "study.json")
    trials, curves, faults = (_read_table(folder / f"{name}.csv", COLUMNS[name]) for name in COLUMNS)
    _check_trials(trials, manifest, curves, folder / "trials.csv")
    for name, table in (("curves", curves), ("faults", faults)):
        _refuse(folder / f"{name}.csv", table.isna().any(axis=1), "has an empty field")
    return Stored(manifest, trials, curves, faults)


def _read_manifest(file: Path) -> Manifest:
    try:
        document = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=dict)
        if document.get("format") != FORMAT:
            raise SymfleetError(
                f"{file} has format {document.get('format')}, and this symfleet reads format {FORMAT}. "
                "Use the version that wrote it."
            )
        return msgspec.convert(document, Manifest)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise _unreadable(file, f"cannot be read: {error}") from error


def _read_table(file: Path, columns: dict[str, str]) -> pd.DataFrame:
    try:
        # A target may be called `null` or `NA`. Blank lines are kept for now, so that errors can give lines.
        table = pd.read_csv(file, dtype=_TEXT, keep_default_na=False, na_values=[""], skip_blank_lines=False)
    except (OSError, ValueError) as error:
        raise _unreadable(file, f"cannot be read as comma-separated UTF-8: {str(error).strip()}") from error
    if missing := [name for name in columns if name not in table]:
        raise _unreadable(file, f"has no column {missing[0]!r} among the comma-separated names on line 1")
    table = (
        pd.DataFrame({name: table[name].str.strip() for name in columns}).replace("", None).dropna(how="all")
    )
    for name, kind in columns.items():
        if kind != _TEXT:
            numbers = pd.to_numeric(table[name], errors="coerce").astype(float)
            valid = numbers.between(0, 2**53) & ((numbers % 1 == 0) | (kind == _REAL))
            what = "a plain number" if kind == _REAL else "a whole number"
            _refuse(file, table[name].notna() & ~valid, f"does not have {what} under {name!r}")
            table[name] = numbers
    return table


def _check_trials(trials: pd.DataFrame, manifest: Manifest, curves: pd.DataFrame, file: Path) -> None:
    if trials.empty:
        raise _unreadable(file, "has no rows")
    ok = trials["status"].isin(["ok"])
    for name in _PLANNED:
        _refuse(file, trials[name].isna(), f"has no {name}")
    for name, known in (("arm", ARMS), ("status", STATUSES), ("study", tuple(manifest.studies))):
        _refuse(file, ~trials[name].isin(known), f"has a {name} that is none of {', '.join(known)}")
    for name in _MEASURED:
        _refuse(file, ok & trials[name].isna(), f"has the status ok and no {name}")
    _refuse(file, trials.duplicated([*CELL, "round"]), "repeats a round of its cell")
    _refuse(file, ok & ~trials["campaign"].isin(curves["campaign"]), "has no curve in curves.csv")


def _refuse(file: Path, wrong: "pd.Series[bool]", complaint: str) -> None:
    if wrong.any():
        raise _unreadable(file, f"line {wrong.index[wrong][0] + 2} {complaint}")


def _unreadable(file: Path, complaint: str) -> SymfleetError:
    return SymfleetError(
        f"{file} {complaint}. Restore the file, or delete it and run the study to collect it."
    )
