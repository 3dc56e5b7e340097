"""How cells are dealt out to figures and panels."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from symfleet.analysis.cells import Rounds
from symfleet.analysis.declared import Cell

BAND = "the median's distribution-free 95% interval, or the whole range when there are under six rounds"
_T = TypeVar("_T")


def by_np(values: Mapping[Cell, _T]) -> Iterator[tuple[int, dict[Cell, _T]]]:
    """A series that runs only on one core, as the serial arm does, is a reference beside every np."""
    wide = {(cell.arm, cell.setting) for cell in values if cell.np > 1}
    references = {cell for cell in values if wide and (cell.arm, cell.setting) not in wide}
    for cores in sorted({cell.np for cell in values.keys() - references}):
        yield cores, {cell: value for cell, value in values.items() if cell.np == cores or cell in references}


def panel_titles(finished: Mapping[Cell, Rounds]) -> dict[Cell, str]:
    """A panel holds one build, since edges compare only within it."""
    subjects = {(cell.target, rounds.build) for cell, rounds in finished.items()}
    several = len(subjects) > len({cell.target for cell in finished})
    return {
        cell: f"{cell.target}\n{rounds.build}" if several else cell.target
        for cell, rounds in finished.items()
    }
