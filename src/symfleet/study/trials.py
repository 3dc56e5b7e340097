"""The trials that a config describes."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar, cast

from symfleet.analysis.declared import Cell
from symfleet.build.catalog import Catalog
from symfleet.campaign.settings import Arm
from symfleet.errors import SymfleetError
from symfleet.study.code import planned_arm_digest
from symfleet.study.config import Config
from symfleet.study.design import Design, Subject

_T = TypeVar("_T")


@dataclass(frozen=True)
class Trial:
    """A campaign's place in one study."""

    cell: Cell
    design: Design
    measurements: tuple[str, ...]
    """Each is a JSON file in the campaign's folder."""


class Trials:
    def __init__(self, config: Config, catalog: Catalog) -> None:
        self._config, self._catalog = config, catalog
        self._study = functools.cache(config.study)
        self._subjects: dict[tuple[str, str, str], Subject] = {}

    def of_study(self, name: str) -> Iterator[Trial]:
        study = self._study(name)
        for index, target in enumerate(dict.fromkeys(study.targets)):
            cells = sorted(dict.fromkeys(study.cells(name, target)), key=lambda cell: cell.np)
            if any((cell.np, cell.arm) == (1, "hybrid") for cell in cells):
                raise SymfleetError(
                    f"the hybrid arm of {name} needs np of at least 2. Change `np` or `arms`."
                )
            for round_ in range(1, study.rounds + 1):
                for _, group in itertools.groupby(cells, key=lambda cell: cell.np):
                    for cell in _rotated(list(group), round_ - 1 + index):
                        yield self.one(cell, round_, study.budget(target, cell.setting))

    def one(self, cell: Cell, round_: int, seconds: float) -> Trial:
        study, arm = self._study(cell.study), cast(Arm, cell.arm)
        setting, code = study.settings[cell.setting], planned_arm_digest(arm)
        if (key := cell[:3]) not in self._subjects:
            options = study.options(cell.target, cell.setting)
            external = setting.engine_settings.engine == "external"
            self._subjects[key] = Subject(self._catalog.build(cell.target, options, external=external))
        design = Design(
            self._subjects[key], setting, arm, cell.np, seconds, round_, self._config.series, code
        )
        return Trial(cell, design, study.measurements)


def _rotated(cells: list[_T], steps: int) -> list[_T]:
    """No arm always runs first."""
    steps %= len(cells)
    return cells[steps:] + cells[:steps]
