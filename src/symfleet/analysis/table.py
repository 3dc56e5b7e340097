"""A table of numbers with a way to show it, written as CSV, Markdown and LaTeX."""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from symfleet.analysis.cells import Row

MISSING = "\N{EN DASH}"
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{MINUS SIGN}": "$-$",
    MISSING: "--",
}


@dataclass(frozen=True)
class Column:
    header: str
    form: str | Callable[[Row], str]
    """A format string over the row's fields. Of several joined by `|`, the first with no missing value."""
    numeric: bool = True
    unless_all: str = MISSING
    """The column is left out when every row shows this."""

    def show(self, row: Row) -> str:
        if callable(self.form):
            return self.form(row)
        for form in self.form.split("|"):
            if all(pd.notna(row.get(name)) for _, name, _, _ in string.Formatter().parse(form) if name):
                text = form.format_map(row)
                return text.replace("-", "\N{MINUS SIGN}") if self.numeric else " ".join(text.split())
        return MISSING


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    """The CSV file has all their fields. A row may lack some."""
    folded: bool = False
    """Whether the report shows only its title at first."""

    def shown(self) -> tuple[list[Column], list[tuple[str, ...]]]:
        """The columns that say something, and the rows as text."""
        texts = {column: [column.show(row) for row in self.rows] for column in self.columns}
        kept = {column: cells for column, cells in texts.items() if set(cells) != {column.unless_all}}
        return list(kept), list(zip(*kept.values(), strict=True))

    def write(self, folder: Path, fields: list[str] | None = None) -> None:
        data = pd.DataFrame(self.rows, columns=fields)
        data.to_csv(folder / f"{self.name}.csv", index=False, float_format="%.10g")
        columns, rows = self.shown()
        for suffix, render in ((".md", _markdown), (".tex", _latex)):
            (folder / f"{self.name}{suffix}").write_text(render(self, columns, rows), encoding="utf-8")


def _in_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))


def _markdown(table: Table, columns: list[Column], rows: list[tuple[str, ...]]) -> str:
    def line(cells: tuple[str, ...]) -> str:
        return "| " + " | ".join(map(_in_markdown, cells)) + " |"

    rule = tuple("---:" if column.numeric else "---" for column in columns)
    lines = map(line, [tuple(column.header for column in columns), rule, *rows])
    return "\n".join([f"**{_in_markdown(table.title)}.** {_in_markdown(table.caption)}", "", *lines, ""])


def _latex(table: Table, columns: list[Column], rows: list[tuple[str, ...]]) -> str:
    def line(cells: tuple[str, ...]) -> str:
        return " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in cells) + r" \\"

    alignment = "".join("r" if column.numeric else "l" for column in columns)
    lines = [
        " ".join(f"% {table.title}. {table.caption}".split()),
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line(tuple(column.header for column in columns)),
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join([*lines, ""])
