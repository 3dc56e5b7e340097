"""The manual's figures are those of the published trials, and today's code still reads them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from symfleet.analysis.render import render

ROOT = Path(__file__).parents[2]
PUBLISHED = ROOT / "results/published"


def manual_rows(summary):
    for row in summary.itertuples():
        ratios = (
            "{:.2f} ({:.2f} to {:.2f})".format(*(getattr(row, ratio + end) for end in ("", "_low", "_high")))
            for ratio in ("afl_default_ratio", "afl_control_ratio")
        )
        sooner = (
            "\N{EN DASH}" if pd.isna(row.compression) else f"{row.compression:.1f}\N{MULTIPLICATION SIGN}"
        )
        edges = (f"{count:,.0f}" for count in (row.afl_default_baseline_mean, row.edges))
        cells = (row.target, f"{row.seconds:g}", *edges, next(ratios), f"{row.afl_default_p_adjusted:.3f}")
        yield "| " + " | ".join((*cells, next(ratios), sooner)) + " |"


@pytest.mark.parametrize(("page", "study"), [("README.md", "headline"), ("docs/results.md", "lasting")])
def test_the_manual_has_every_row_of_a_summary(page, study):
    rows = list(manual_rows(pd.read_csv(PUBLISHED / f"tables/{study}-summary.csv")))
    assert rows
    assert "---: |\n" + "\n".join(rows) + "\n\n" in (ROOT / page).read_text()


def test_the_published_tables_follow_from_the_stored_trials(tmp_path):
    for file in (*PUBLISHED.glob("*.csv"), PUBLISHED / "study.json"):
        shutil.copy(file, tmp_path)
    render(tmp_path)
    for folder in ("tables", "figures"):
        made, kept = (
            {path.name for path in (root / folder).glob("[a-z]*")} for root in (tmp_path, PUBLISHED)
        )
        assert made == kept
    made, kept = (pd.read_csv(root / "tables/comparisons.csv") for root in (tmp_path, PUBLISHED))
    assert list(made["verdict"]) == list(kept["verdict"])
    for column in ("mean_difference", "ratio", "p_adjusted"):
        assert list(made[column]) == pytest.approx(list(kept[column]))
