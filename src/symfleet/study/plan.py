"""Turns a config into trials, and decides which of their campaigns run and in what order."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from symfleet.build.catalog import Catalog
from symfleet.build.digest import digest_of
from symfleet.errors import SymfleetError
from symfleet.study.attempts import Attempts
from symfleet.study.code import planned_arm_digest
from symfleet.study.config import Config
from symfleet.study.design import Design, Subject

# A rough figure: each core keeps a queue of a few thousand small files.
_DISK_BYTES_PER_CORE = 10e6
_T = TypeVar("_T")


@dataclass(frozen=True)
class Trial:
    """A campaign's place in one study."""

    study: str
    setting: str
    design: Design
    source_coverage: bool


class Plan:
    def __init__(self, config: Config, catalog: Catalog, cores: int, requested: Collection[str]) -> None:
        """`requested` holds Snakemake's targets. If they name no study, the config's `run` is taken."""
        self.config, self.cores = config, cores
        named = [name for name in config.studies if name in requested]
        self.studies = {*named, *(config.run if "all" in requested or not named else ())}
        self._all = [trial for name in config.studies for trial in _trials(config, name, catalog)]
        self._wanted = [trial for trial in self._all if trial.study in self.studies]
        planned = {trial.study for trial in self._wanted}
        if not planned or not planned.issuperset(named):
            raise SymfleetError(
                f"the study {min(self.studies - planned)} has no setting for these targets and arms. "
                "Change `targets` or `arms`, or those of its settings."
            )
        # Round by round, so that the arms of a round are neighbours in time.
        ordered = sorted(self._all, key=lambda trial: trial.design.round)
        self.designs = {trial.design.name: trial.design for trial in ordered}
        self._positions = {name: position for position, name in enumerate(self.designs)}

    def design(self, name: str) -> Design:
        if name not in self.designs:
            raise SymfleetError(f"no study of this config has the campaign {name}; trials.csv lists them.")
        return self.designs[name]

    def priority(self, name: str) -> int:
        return len(self._positions) - self._positions[name]

    @cached_property
    def finished(self) -> set[str]:
        """As of the start of the run."""
        return {name for name, design in self.designs.items() if Attempts(design.folder).is_finished}

    @cached_property
    def pending(self) -> dict[str, Design]:
        fitting = (trial.design for trial in self._wanted if trial.design.np <= self.cores)
        return {design.name: design for design in fitting if design.name not in self.finished}

    @cached_property
    def trials(self) -> list[Trial]:
        """The rows of trials.csv: the requested studies, and others that have results of their own."""
        own = self.finished - {trial.design.name for trial in self._wanted}
        shown = self.studies | {trial.study for trial in self._all if trial.design.name in own}
        return [trial for trial in self._all if trial.study in shown]

    def obstacle(self, trial: Trial) -> str | None:
        """Why a trial's campaign is neither finished nor part of this run."""
        if trial.design.name in self.finished or trial.design.name in self.pending:
            return None
        if trial.study not in self.studies:
            return "its study was not requested"
        return f"it needs {trial.design.np} cores, and --cores is {self.cores}"

    @cached_property
    def measured(self) -> list[Trial]:
        return [trial for trial in self.trials if not self.obstacle(trial)]

    @cached_property
    def digest(self) -> str:
        rows = [(t.study, t.setting, t.design.name, t.source_coverage, self.obstacle(t)) for t in self.trials]
        return digest_of(rows, self.config)

    def failed(self) -> list[str]:
        """At the end of the run, the campaigns that it could not finish."""
        return [name for name, design in self.pending.items() if not Attempts(design.folder).is_finished]

    def announcement(self) -> str:
        pending = self.pending.values()
        wanted = {trial.design.name: trial.design for trial in self._wanted}
        lines = [
            f"{', '.join(sorted(self.studies))}: {len(wanted)} campaigns, "
            f"{len(self.finished.intersection(wanted))} finished, {len(pending)} to run."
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
        left_out = Counter((trial.study, trial.design.np) for trial in self._wanted if self.obstacle(trial))
        lines += (
            f"Not run, because --cores is {self.cores}: {count} campaigns of {study} at np={np}."
            for (study, np), count in left_out.items()
        )
        return "\n".join(lines)


def _trials(config: Config, name: str, catalog: Catalog) -> Iterator[Trial]:
    study = config.study(name)
    for index, target in enumerate(dict.fromkeys(study.targets)):
        cells = []
        for setting_name, setting in study.settings.items():
            if target in (setting.targets or study.targets):
                external = setting.engine_settings.engine == "external"
                subject = Subject(catalog.build(target, setting.options, external=external))
                arms = [arm for arm in study.arms if arm in (setting.arms or study.arms)]
                sized = {(1 if arm == "serial" else np, arm): None for np in study.np for arm in arms}
                cells += [(np, setting_name, arm, subject) for np, arm in sized]
        if any((np, arm) == (1, "hybrid") for np, _, arm, _ in cells):
            raise SymfleetError(f"the hybrid arm of {name} needs np of at least 2. Change `np` or `arms`.")
        cells.sort(key=lambda cell: cell[0])
        for round_ in range(1, study.rounds + 1):
            for _, group in itertools.groupby(cells, key=lambda cell: cell[0]):
                for np, setting_name, arm, subject in _rotated(list(group), round_ - 1 + index):
                    setting, code = study.settings[setting_name], planned_arm_digest(arm)
                    design = Design(subject, setting, arm, np, study.seconds, round_, config.series, code)
                    yield Trial(name, setting_name, design, study.source_coverage)


def _rotated(cells: list[_T], steps: int) -> list[_T]:
    """No arm always runs first."""
    steps %= len(cells)
    return cells[steps:] + cells[:steps]


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} h" if seconds >= 5400 else f"{math.ceil(seconds / 60)} min"
