"""The tidy tables of a study: their columns, and how they are written, read and checked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import msgspec
import pandas as pd

from symfleet.analysis.declared import ArmName, Cell
from symfleet.analysis.manifest import FORMAT, Manifest
from symfleet.corpus.files import write_atomically, write_json
from symfleet.errors import SymfleetError

ARMS: tuple[str, ...] = get_args(ArmName)
STATUSES = ("ok", "failed", "not_run")
CELL = list(Cell._fields)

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
        "stats_edges": _COUNT,
        "stats_total_edges": _COUNT,
        "lines": _COUNT,
        "total_lines": _COUNT,
        "branches": _COUNT,
        "total_branches": _COUNT,
        "faults": _COUNT,
        "planted_faults": _COUNT,
        "data_slots": _COUNT,
        "data_auc": _REAL,
        "inputs": _COUNT,
        "crashes": _COUNT,
        "hangs": _COUNT,
        "executions": _COUNT,
        "generated": _COUNT,
        "accepted": _COUNT,
        "imported": _COUNT,
        "afl_executions": _COUNT,
        "main_executions": _COUNT,
        "main_queue": _COUNT,
        "afl_instances": _COUNT,
        "workers": _COUNT,
        "parts": _COUNT,
        "streaming_ms": _REAL,
        "one_shot_ms": _REAL,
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
    "counters": {"campaign": _TEXT},
}
"""`counters` also has a column for each counter that some campaign has."""
_PLANNED = [*CELL, "round", "status", "seconds", "build", "campaign"]
_MEASURED = ["cpu_seconds", "total_edges", "seed_edges", "edges", "auc", "hardware"]


@dataclass(frozen=True)
class Stored:
    manifest: Manifest
    trials: pd.DataFrame
    curves: pd.DataFrame
    faults: pd.DataFrame
    counters: pd.DataFrame

    @property
    def ok(self) -> pd.DataFrame:
        return self.trials[self.trials["status"] == "ok"]


def write_stored(
    folder: Path, manifest: Manifest, tables: Mapping[str, Iterable[Mapping[str, object]]]
) -> None:
    write_json(folder / "study.json", manifest)
    # trials.csv comes last, since what it lists is looked for in the others.
    for name in reversed(COLUMNS):
        table = pd.DataFrame(list(tables[name]))
        columns = _columns(name, table)
        text = table.reindex(columns=list(columns)).astype(columns).to_csv(index=False)
        write_atomically(folder / f"{name}.csv", text.encode())


def read_stored(folder: Path) -> Stored:
    manifest, trials = read_trials(folder)
    curves, faults, counters = (_read_table(folder / f"{name}.csv") for name in list(COLUMNS)[1:])
    uncharted = trials["status"].isin(["ok"]) & ~trials["campaign"].isin(curves["campaign"].unique())
    _refuse(folder / "trials.csv", uncharted, "has no curve in curves.csv")
    for name, table in (("curves", curves), ("faults", faults)):
        _refuse(folder / f"{name}.csv", table.isna().any(axis=1), "has an empty field")
    _refuse(folder / "counters.csv", counters.duplicated("campaign"), "repeats a campaign")
    return Stored(manifest, trials, curves, faults, counters)


def read_trials(folder: Path) -> tuple[Manifest, pd.DataFrame]:
    manifest, trials = _read_manifest(folder / "study.json"), _read_table(folder / "trials.csv")
    _check_trials(trials, manifest, folder / "trials.csv")
    return manifest, trials


def _columns(name: str, table: pd.DataFrame) -> dict[str, str]:
    counters = sorted(set(table.columns) - {"campaign"}) if name == "counters" else []
    return COLUMNS[name] | dict.fromkeys(counters, _COUNT)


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


def _read_table(file: Path) -> pd.DataFrame:
    texts = {name: object for name, kind in COLUMNS[file.stem].items() if kind == _TEXT}
    try:
        # A target may be called `null` or `NA`. Blank lines are kept for now, so that errors can give lines.
        table = pd.read_csv(
            file, dtype=texts, keep_default_na=False, na_values=[""], skip_blank_lines=False, low_memory=False
        )
    except (OSError, ValueError) as error:
        raise _unreadable(file, f"cannot be read as comma-separated UTF-8: {str(error).strip()}") from error
    columns = _columns(file.stem, table)
    if missing := [name for name in columns if name not in table]:
        raise _unreadable(file, f"has no column {missing[0]!r} among the comma-separated names on line 1")
    cleaned = {name: _stripped(table[name]) for name in columns}
    for name, kind in columns.items():
        if kind != _TEXT:
            numbers = pd.to_numeric(cleaned[name], errors="coerce").astype(float)
            valid = numbers.between(0, 2**63) & ((numbers % 1 == 0) | (kind == _REAL))
            what = "a plain number" if kind == _REAL else "a whole number"
            _refuse(file, cleaned[name].notna() & ~valid, f"does not have {what} under {name!r}")
            cleaned[name] = numbers
    return pd.DataFrame(cleaned).dropna(how="all")


def _stripped(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype.kind in "if":
        return column
    return column.map({text: str(text).strip() or None for text in column.dropna().unique()}).astype(object)


def _check_trials(trials: pd.DataFrame, manifest: Manifest, file: Path) -> None:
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
    settings = [(study, name) for study, notes in manifest.studies.items() for name in notes.settings]
    unknown = ~pd.MultiIndex.from_frame(trials[["study", "setting"]]).isin(settings)
    _refuse(file, pd.Series(unknown, trials.index), "has a setting that study.json does not list")


def _refuse(file: Path, wrong: "pd.Series[bool]", complaint: str) -> None:
    if wrong.any():
        raise _unreadable(file, f"line {wrong.index[wrong][0] + 2} {complaint}")


def _unreadable(file: Path, complaint: str) -> SymfleetError:
    return SymfleetError(
        f"{file} {complaint}. Restore the file, or delete it and run the study to collect it."
    )
