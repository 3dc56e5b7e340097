"""A study that is run in pieces, where only its tables survive from one piece to the next."""

import shutil
from pathlib import Path

import pytest

from symfleet.analysis.manifest import Machine
from symfleet.analysis.stored import read_stored
from symfleet.build.catalog import Catalog
from symfleet.campaign.layout import Layout
from symfleet.campaign.summary import Summary
from symfleet.corpus.files import write_json
from symfleet.study.attempts import Attempts, Record
from symfleet.study.collect import collect
from symfleet.study.config import parse_config
from symfleet.study.plan import Plan
from symfleet.study.replay import Replay

STUDY = {"targets": ["png", "xml"], "arms": ["afl", "hybrid"], "np": [2], "rounds": 2, "seconds": 10}
FOLDER = Path("results/test")


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FOLDER.mkdir(parents=True)


def plan(*requested, **overrides):
    studies = {"main": STUDY, "long": STUDY | {"seconds": 99, "targets": ["png"]}}
    config = parse_config({"name": "test", "run": ["main"], "studies": studies} | overrides)
    return Plan(config, Catalog([Path(__file__).parents[2] / "targets"], {}), 2, requested)


def run(*requested, processor="one", system="", **overrides):
    """A stand-in plays the campaigns. Afterwards their folders are gone, as in a new clone."""
    made = plan(*requested, **overrides)
    for design in made.pending.values():
        attempts, edges = Attempts(design.folder), 100 * design.round + len(design.arm)
        attempts.running.mkdir(parents=True)
        counters = {f"seen.{design.build.target.name}": edges} if design.arm == "hybrid" else {}
        summary = Summary(arm=design.arm, np=2, seconds=10.25, cpu_seconds=19.5, counters=counters)
        write_json(Layout(attempts.running).summary, summary)
        replay = Replay(total_edges=999, seed_edges=9, inputs=5, curve=[(0, 9), (1 / 3, edges)], faults={})
        write_json(design.folder / "replay.json", replay)
        attempts.close(
            Record(started="", machine=Machine(processor, 2, 2, 1, system), versions={"cc": processor})
        )
    collect(made)
    shutil.rmtree("results/campaigns", ignore_errors=True)
    return len(made.pending)


def tables():
    return {file.name: sorted(file.read_text().splitlines()) for file in FOLDER.glob("*.csv")}


def test_pieces_in_any_order_give_the_tables_of_one_whole_run():
    assert run("main", "long") == 12
    whole, order = tables(), (FOLDER / "trials.csv").read_text()
    (FOLDER / "trials.csv").unlink()
    pieces = [run(targets="xml"), run("long"), run(targets="png", rounds=1), run(), run(rounds=1, arms="afl")]
    assert pieces == [4, 4, 2, 2, 0]
    assert (tables(), (FOLDER / "trials.csv").read_text()) == (whole, order)


def test_the_provenance_of_every_piece_is_kept():
    run(targets="png", processor="one")
    run(targets="xml", processor="two")
    manifest = read_stored(FOLDER).manifest
    assert sorted(machine.processor for machine in manifest.machines.values()) == ["one", "two"]
    assert manifest.versions["cc"] == ["one", "two"]
    assert [notes.target for notes in manifest.builds] == ["png", "xml"]


def test_every_system_is_named_though_the_hardware_is_alike():
    run(targets="png", rounds=1, system="first")
    run(targets="png", system="second")
    run(targets="xml", system="third")
    manifest = read_stored(FOLDER).manifest
    assert len(manifest.machines) == 1
    assert manifest.versions["system"] == ["first", "second", "third"]


@pytest.mark.parametrize(("change", "leaving", "left"), [({"series": "new"}, 8, 4), ({"seconds": 20}, 4, 8)])
def test_trials_that_no_longer_fit_are_never_mixed_in_and_the_run_says_so(change, leaving, left):
    run()
    assert f"{leaving} campaigns will leave the tables" in plan(targets="png", **change).announcement()
    assert run(targets="png", **change) == 4
    stored = read_stored(FOLDER)
    assert len(stored.trials) == stored.curves["campaign"].nunique() == left


def test_a_run_leaves_the_plan_of_the_next_run_the_same():
    run("long")
    digest = plan(targets="xml").digest
    run(targets="xml")
    assert plan(targets="xml").digest == digest
