"""Decides which campaigns of a config run, in what order, and which trials the tables hold."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from symfleet.build.catalog import Catalog
from symfleet.build.digest import RESULTS, digest_of
from symfleet.errors import SymfleetError
from symfleet.study.attempts import Attempts
from symfleet.study.config import CLAIMS, Config
from symfleet.study.design import Design
from symfleet.study.earlier import read_earlier
from symfleet.study.trials import Trial, Trials

# A rough figure: each core keeps a queue of a few thousand small files.
_DISK_BYTES_PER_CORE = 10e6


class Plan:
    def __init__(self, config: Config, catalog: Catalog, cores: int, requested: Collection[str]) -> None:
        """`requested` holds Snakemake's targets. If they name no study, the config's `run` is taken."""
        self.config, self.cores, self._catalog = config, cores, catalog
        self.folder = RESULTS / config.name
        named = [name for name in (*config.studies, CLAIMS) if name in requested]
        self.studies = {*named, *(config.run if "all" in requested or not named else ())}
        described = Trials(config, catalog)
        self._earlier = read_earlier(self.folder, config, described)
        self.claims = config.settled_claims() if CLAIMS in self.studies or self._earlier.has_claims else {}
        self._wanted = self._wanted_trials(described, named)
        self.trials = self._rows()
        # Round by round, so that the arms of a round are neighbours in time.
        self.designs = _designs(sorted([*self._wanted, *self.trials], key=lambda trial: trial.design.round))
        self._positions = {name: position for position, name in enumerate(self.designs)}

    def _wanted_trials(self, described: Trials, named: list[str]) -> list[Trial]:
        checks = [check for claim in self.claims.values() for check in claim.checks if CLAIMS in self.studies]
        claimed = {cell for check in checks for pair in check.pairs() for cell in pair}
        wanted = [
            trial
            for name in self.config.studies
            if name in self.studies or any(check.study == name for check in checks)
            for trial in described.of_study(name)
            if name in self.studies or trial.cell in claimed
        ]
        planned = {CLAIMS if trial.cell in claimed else "" for trial in wanted}
        planned |= {trial.cell.study for trial in wanted}
        if not wanted or not planned.issuperset(named):
            raise SymfleetError(
                f"the study {min(set(named or self.studies) - planned)} has no setting for these targets and "
                "arms. Change `targets`, `arms`, `np` or `only`, or those of its settings."
            )
        return wanted

    def _rows(self) -> list[Trial]:
        """Of trials.csv: those asked for, and the stored ones that do not clash with them in their budget."""
        budgets = {trial.cell[:3]: trial.design.seconds for trial in self._wanted}
        kept = [
            t for t in self._earlier.trials if budgets.get(t.cell[:3], t.design.seconds) == t.design.seconds
        ]
        rows = {(trial.cell, trial.design.round): trial for trial in (*kept, *self._wanted)}
        return [rows[key] for key in sorted(rows, key=lambda key: (self.config.place(key[0]), key[1]))]

    def design(self, name: str) -> Design:
        """A campaign's own file can be asked for without its study, as a job on a cluster's node does."""
        if design := self.designs.get(name) or self._every_design.get(name):
            return design
        raise SymfleetError(f"no study of this config has the campaign {name}; trials.csv lists them.")

    @cached_property
    def _every_design(self) -> dict[str, Design]:
        described = Trials(self.config, self._catalog)
        return _designs(trial for name in self.config.studies for trial in described.of_study(name))

    def priority(self, name: str) -> int:
        return len(self._positions) - self._positions.get(name, 0)

    @cached_property
    def finished(self) -> set[str]:
        """As of the start of the run."""
        return {name for name, design in self.designs.items() if Attempts(design.folder).is_finished}

    @cached_property
    def only_stored(self) -> set[str]:
        """The tables have their measurements, and their folders are gone."""
        return self._earlier.campaigns.intersection(self.designs) - self.finished

    @cached_property
    def pending(self) -> dict[str, Design]:
        done = self.finished | self.only_stored
        return {
            name: design
            for name, design in _designs(self._wanted).items()
            if name not in done and design.np <= self.cores and not design.flaw
        }

    def obstacle(self, trial: Trial) -> str | None:
        """Why a trial's campaign is neither finished nor part of this run."""
        design = trial.design
        if any(design.name in names for names in (self.finished, self.only_stored, self.pending)):
            return None
        return design.flaw or f"it needs {design.np} cores, and --cores is {self.cores}"

    @cached_property
    def measured(self) -> list[Trial]:
        """Those whose campaigns have a folder by the end of the run."""
        return [t for t in self.trials if t.design.name in self.finished or t.design.name in self.pending]

    @cached_property
    def digest(self) -> str:
        rows = [(t.cell, t.design.name, t.measurements, self.obstacle(t)) for t in self.trials]
        return digest_of(rows, self.config, self.claims)

    def failed(self) -> list[str]:
        """At the end of the run, the campaigns that it could not finish."""
        return [name for name, design in self.pending.items() if not Attempts(design.folder).is_finished]

    def announcement(self) -> str:
        pending, wanted = self.pending.values(), _designs(self._wanted)
        lines = [
            f"{', '.join(sorted(self.studies))}: {len(wanted)} campaigns, "
            f"{len((self.finished | self.only_stored).intersection(wanted))} finished, {len(pending)} to run."
        ]
        if pending:
            core_seconds = sum(design.np * design.seconds for design in pending)
            packed = sum(design.seconds / (self.cores // design.np) for design in pending)
            wall = max(packed, *(design.seconds for design in pending))
            disk = sum(design.np for design in pending) * _DISK_BYTES_PER_CORE
            lines.append(
                f"They take {core_seconds / 3600:,.2f} core hours, about {_duration(wall)} on {self.cores} "
                f"cores without builds and replays, and roughly {disk / 1e9:,.1f} GB of disk."
            )
        left_out = Counter(
            (trial.design.flaw or f"--cores is {self.cores}", trial.cell.study, trial.cell.np)
            for trial in self._wanted
            if self.obstacle(trial)
        )
        lines += (
            f"Not run, because {reason}: {count} campaigns of {study} at np={np}."
            for (reason, study, np), count in left_out.items()
        )
        if outdated := self._earlier.campaigns - self.designs.keys():
            lines.append(
                f"{len(outdated)} campaigns will leave the tables in {self.folder}, because their code, "
                "build or settings differ from these. To keep those tables, choose another `name`."
            )
        return "\n".join(lines)


def _designs(trials: Iterable[Trial]) -> dict[str, Design]:
    return {trial.design.name: trial.design for trial in trials}


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} h" if seconds >= 5400 else f"{math.ceil(seconds / 60)} min"
