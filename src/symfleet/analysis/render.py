"""Writes a results folder's tables, figures and report from its stored tables."""

import base64
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2
import yaml

from symfleet.analysis.cells import cells
from symfleet.analysis.claims import claim_tables
from symfleet.analysis.comparisons import COLUMNS
from symfleet.analysis.manifest import FAIR_INTERFERENCE
from symfleet.analysis.outputs import outputs
from symfleet.analysis.outputs.comparisons import of_all_studies
from symfleet.analysis.results import Results
from symfleet.analysis.stored import read_stored
from symfleet.analysis.style import paper_style
from symfleet.analysis.table import Table
from symfleet.analysis.verdicts import shortfall, verdicts


class _Image(NamedTuple):
    caption: str
    inches: float
    png: str


def render(folder: Path) -> None:
    stored = read_stored(folder)
    every_cell = cells(stored)
    studies = [Results(name, stored, every_cell) for name in stored.trials["study"].unique()]
    tables, figures = _emptied(folder / "tables"), _emptied(folder / "figures")
    comparisons = [row for results in studies for row in results.comparisons]
    of_all_studies(comparisons).write(tables, COLUMNS)
    claims = list(claim_tables(stored.manifest, every_cell))
    for table in claims:
        table.write(tables)
    with paper_style():
        sections = {results.name: list(_written(results, tables, figures)) for results in studies}

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("symfleet.analysis"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    campaigns = stored.trials.drop_duplicates("campaign")
    page = templates.get_template("report.html").render(
        manifest=stored.manifest,
        config=yaml.safe_dump(stored.manifest.config, sort_keys=False, default_flow_style=None),
        counts=campaigns["status"].value_counts().to_dict(),
        cpu_hours=campaigns["cpu_seconds"].sum() / 3600,
        days=sorted({started[:10] for started in campaigns["started"].dropna()}),
        fair_interference=FAIR_INTERFERENCE,
        starved=(campaigns["interference"] > FAIR_INTERFERENCE).sum(),
        shortfall=shortfall(comparisons),
        claims=claims,
        verdicts={results.name: found for results in studies if (found := list(verdicts(results)))},
        sections=sections,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")


def _written(results: Results, tables: Path, figures: Path) -> Iterator[Table | _Image]:
    for output in outputs(results):
        output = replace(output, name=f"{results.name}-{output.name}")
        if isinstance(output, Table):
            output.write(tables)
            yield output
        else:
            png = base64.b64encode(output.save(figures)).decode()
            yield _Image(output.caption, output.figure.get_figwidth(), png)


def _emptied(folder: Path) -> Path:
    """A table or figure of an earlier plan must not pass for one of this plan."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir()
    return folder
