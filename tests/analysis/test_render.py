import re
from typing import get_args

import pytest

from symfleet.analysis import render as rendering
from symfleet.analysis.declared import Analysis, MetricName

WARNING = "Too few rounds to support a conclusion"


def render(folder):
    rendering.render(folder)
    return (folder / "report.html").read_text(encoding="utf-8")


def two_arms(trial, rounds):
    return [
        trial(arm, r, 100 + gain * r)
        for arm, gain in (("afl", 1), ("hybrid", 3))
        for r in range(1, rounds + 1)
    ]


def test_the_report_draws_a_conclusion_only_from_enough_rounds(store, trial):
    few, enough = (render(store(two_arms(trial, rounds), analyses=[])) for rounds in (5, 6))
    assert WARNING in few
    assert "better on t" not in few
    assert WARNING not in enough
    assert "better on t" in enough


def test_the_report_says_when_the_machine_was_busy(store, trial):
    page = render(
        store([trial("afl", 1, 60, interference=0.4), trial("afl", 2, 60, interference=0.1)], analyses=[])
    )
    assert "In 1 of the finished campaigns, other processes took over 15%" in page


def test_the_report_needs_no_other_file(store, trial):
    links = re.findall(r'(?:src|href)="([^"]*)', render(store(two_arms(trial, 2))))
    assert sum(link.startswith("data:image/png") for link in links) == 2
    assert all(link.startswith(("data:", "#")) for link in links)


def test_a_study_with_no_finished_campaign_says_why_and_keeps_no_old_figure(store, trial):
    render(store(two_arms(trial, 1)))
    folder = store([trial("afl", 1, None, status="not_run", reason="it needs 8 cores, and --cores is 2")])
    assert "it needs 8 cores, and --cores is 2" in render(folder)
    assert not list((folder / "figures").iterdir())
    assert (folder / "tables" / "comparisons.csv").read_text().startswith("study,target,metric,arm,")


def test_a_users_text_stays_text(store, trial):
    text = "<b>50% & $x_1$ | \\end\nmore"
    folder = store([trial("afl", 1, None, status="failed", reason=text)], description=text)
    assert "<b>" not in render(folder)
    latex, markdown = ((folder / "tables" / f"s-problems.{suffix}").read_text() for suffix in ("tex", "md"))
    assert r"50\% \& \$x\_1\$ \textbar{} \textbackslash{}end more" in latex
    assert r"\<b\>50% \& \$x\_1\$ \| \\end more |" in markdown


@pytest.mark.parametrize("status", ["ok", "failed"])
def test_every_analysis_copes_with_a_single_round_that_measured_next_to_nothing(store, trial, status):
    rows = [
        trial("afl", 1, 60, status=status),
        trial("hybrid", 1, 50, status=status, generated=0, accepted=0),
    ]
    rows += [trial("hybrid", 1, None, setting="other", status="not_run", reason="no cores")]
    folder = store(
        rows, likes={"other": "default"}, analyses=get_args(Analysis), metrics=get_args(MetricName)
    )
    assert "no cores" in render(folder)
    assert not any(re.search(r"\bnan\b", file.read_text()) for file in folder.glob("tables/*.md"))
