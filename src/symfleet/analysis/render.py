"""Writes a results folder's tables, figures and report from its stored tables."""

import base64
import shutil
from dataclasses import replace
from pathlib import Path

import jinja2
import pandas as pd
import yaml

from symfleet.analysis.comparisons import compare
from symfleet.analysis.figures import plots
from symfleet.analysis.manifest import FAIR_INTERFERENCE
from symfleet.analysis.stored import read_stored
from symfleet.analysis.style import paper_style
from symfleet.analysis.tables import STUDY, comparisons_table, descriptive_tables
from symfleet.analysis.verdicts import shortfall, verdicts

_TEXT_COLUMNS = dict.fromkeys(("study", "target", "setting", "baseline_setting"), "string")


def write_tables(folder: Path) -> None:
    stored = read_stored(folder)
    tables = [comparisons_table(compare(stored)), *descriptive_tables(stored).values()]
    out = _emptied(folder / "tables")
    for table in tables:
        columns = [STUDY, *table.columns] if len(stored.manifest.studies) > 1 else table.columns
        replace(table, columns=columns).write(out)


def write_report(folder: Path) -> None:
    """The figures, and the page that holds them. It reads the comparisons that `write_tables` wrote."""
    stored = read_stored(folder)
    comparisons = pd.read_csv(
        folder / "tables" / "comparisons.csv", dtype=_TEXT_COLUMNS, keep_default_na=False, na_values=[""]
    )
    out = _emptied(folder / "figures")
    with paper_style():
        figures = [
            (plot.study, plot.caption, plot.figure.get_figwidth(), base64.b64encode(plot.save(out)).decode())
            for plot in plots(stored, comparisons)
        ]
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
        verdicts=list(verdicts(comparisons)),
        comparisons=comparisons_table(comparisons),
        tables=descriptive_tables(stored),
        figures=figures,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")


def _emptied(folder: Path) -> Path:
    """A table or figure of an earlier plan must not pass for one of this plan."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir()
    return folder
