"""A table of numbers with a way to show it, written as CSV, Markdown and LaTeX."""

import re
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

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
    "\N{MINUS SIGN}": "$-$",
    MISSING: "--",
}


@dataclass(frozen=True)
class Column:
    header: str
    form: str | Callable[[Mapping[Any, Any]], str]
    """A format string over the row's fields. Of several joined by `|`, the first with no missing value."""
    numeric: bool = True
    unless_all: str = MISSING
    """The column is left out when every row shows this."""

    def show(self, row: Mapping[Any, Any]) -> str:
        if callable(self.form):
            return self.form(row)
        for form in self.form.split("|"):
            if all(pd.notna(row[name]) for _, name, _, _ in string.Formatter().parse(form) if name):
                text = form.format_map(row)
                return text.replace("-", "\N{MINUS SIGN}") if self.numeric else " ".join(text.split())
        return MISSING


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    columns: list[Column]
    data: pd.DataFrame

    def where(self, **values: str) -> "Table":
        data = self.data
        for name, value in values.items():
            data = data if data.empty else data[data[name] == value]
        return replace(self, data=data)

    def shown(self) -> tuple[list[Column], list[tuple[str, ...]]]:
        """The columns that say something, and the rows as text."""
        rows = self.data.to_dict("records")
        texts = {column: [column.show(row) for row in rows] for column in self.columns}
        kept = {column: cells for column, cells in texts.items() if set(cells) != {column.unless_all}}
        return list(kept), list(zip(*kept.values(), strict=True))

    def write(self, folder: Path) -> None:
        self.data.to_csv(folder / f"{self.name}.csv", index=False, float_format="%.10g")
        columns, rows = self.shown()
        for suffix, render in ((".md", _markdown), (".tex", _latex)):
            (folder / f"{self.name}{suffix}").write_text(render(self, columns, rows), encoding="utf-8")


def _markdown(table: Table, columns: list[Column], rows: list[tuple[str, ...]]) -> str:
    def line(cells: tuple[str, ...]) -> str:
        return "| " + " | ".join(re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", cell) for cell in cells) + " |"

    rule = tuple("---:" if column.numeric else "---" for column in columns)
    lines = map(line, [tuple(column.header for column in columns), rule, *rows])
    return "\n".join([f"**{table.title}.** {table.caption}", "", *lines, ""])


def _latex(table: Table, columns: list[Column], rows: list[tuple[str, ...]]) -> str:
    def line(cells: tuple[str, ...]) -> str:
        return " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in cells) + r" \\"

    alignment = "".join("r" if column.numeric else "l" for column in columns)
    lines = [
        f"% {table.title}. {table.caption}",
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
