"""One study's results, as its tables and figures take them."""

from collections.abc import Iterator, Mapping

from symfleet.analysis.cells import Rounds, Row
from symfleet.analysis.comparisons import compare, contrast_columns, contrasts
from symfleet.analysis.declared import Cell
from symfleet.analysis.stored import Stored
from symfleet.analysis.style import Styles


class Results:
    def __init__(self, name: str, stored: Stored, cells: Mapping[Cell, Rounds]) -> None:
        self.name, self.stored, self.notes = name, stored, stored.manifest.studies[name]
        self.cells = {cell: rounds for cell, rounds in cells.items() if cell.study == name}
        self.finished = {cell: rounds for cell, rounds in self.cells.items() if len(rounds)}
        self.contrasts = list(contrasts(self.notes, self.finished))
        self.comparisons = compare(self.notes, self.finished)
        self.styles = Styles((cell.arm, cell.setting) for cell in self.cells)

    def rows(self, needing: str | None = None) -> Iterator[tuple[Row, Rounds]]:
        """The start of a table's row for every cell, or for those that have measured a column."""
        for cell, rounds in self.cells.items():
            if needing is None or rounds.has(needing):
                yield cell._asdict() | rounds.counts(), rounds

    def compared(self, **values: object) -> list[Row]:
        return [row for row in self.comparisons if all(row[name] == value for name, value in values.items())]

    def comparison(self, cell: Cell, baseline: Cell, metric: str) -> Row:
        """Empty if the study has none."""
        return next(iter(self.compared(**contrast_columns(cell, baseline), metric=metric)), {})
