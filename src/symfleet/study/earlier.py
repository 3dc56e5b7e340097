"""What a study's stored tables already hold. They outlive the campaigns, so they are kept and added to."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from symfleet.analysis.declared import Cell
from symfleet.errors import SymfleetError
from symfleet.study.config import Config
from symfleet.study.trials import Trial, Trials


class Earlier(NamedTuple):
    trials: list[Trial]
    """The finished ones that this config and this code would run the same way again."""
    campaigns: set[str]
    """All the finished ones."""
    has_claims: bool


def read_earlier(folder: Path, config: Config, described: Trials) -> Earlier:
    if not (folder / "trials.csv").exists():
        return Earlier([], set(), False)
    # Only here, since it imports pandas.
    from symfleet.analysis.stored import CELL, read_trials

    manifest, table = read_trials(folder)
    ok, trials = table[table["status"] == "ok"], []
    rows = ok[[*CELL, "round", "seconds", "campaign"]].itertuples(index=False)
    for study, target, setting, np, arm, round_, seconds, campaign in rows:
        if study in config.studies and setting in config.studies[study].settings:
            # Its target may be gone, or may have lost an option.
            with contextlib.suppress(SymfleetError):
                trial = described.one(Cell(study, target, setting, int(np), arm), int(round_), seconds)
                if trial.design.name == campaign:
                    trials.append(trial)
    return Earlier(trials, set(ok["campaign"]), bool(manifest.claims))
