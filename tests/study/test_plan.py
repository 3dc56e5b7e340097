import itertools
import shutil
from pathlib import Path

import pytest

from symfleet.analysis.manifest import Machine
from symfleet.build.catalog import Catalog
from symfleet.errors import SymfleetError
from symfleet.study import code
from symfleet.study.attempts import Attempts, Record
from symfleet.study.config import parse_config
from symfleet.study.parts import planned_parts
from symfleet.study.plan import Plan

STUDY = {"targets": ["png"], "arms": ["afl", "hybrid", "concolic"], "np": [2], "rounds": 3, "seconds": 10}


@pytest.fixture(autouse=True)
def study_folder(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "targets", tmp_path / "targets")
    monkeypatch.chdir(tmp_path)


def plan(cores=2, requested=(), others=None, series="", claims=None, **changes):
    studies = {"main": STUDY | changes} | {name: STUDY | study for name, study in (others or {}).items()}
    config = parse_config(
        {"name": "test", "series": series, "run": ["main"], "studies": studies, "claims": claims or {}}
    )
    return Plan(config, Catalog([Path("targets")], {}), cores, requested)


def close(design, failure=None):
    design.folder.mkdir(parents=True, exist_ok=True)
    record = Record(started="", machine=Machine("", 2, 2, 1, ""), versions={}, failure=failure)
    Attempts(design.folder).close(record)


def test_arms_are_interleaved_and_take_turns_to_go_first():
    made = plan()
    order = [made.designs[name] for name in sorted(made.pending, key=made.priority, reverse=True)]
    assert [design.round for design in order] == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert [design.arm for design in order[::3]] == ["afl", "hybrid", "concolic"]


def test_a_round_has_one_random_seed_and_corpus_in_every_arm():
    runs = [(design.round, design.settings(Path())) for design in plan().designs.values()]
    for (round_, one), (other_round, other) in itertools.combinations(runs, 2):
        assert (one.seed == other.seed) == (round_ == other_round)
        assert one.seeds == other.seeds


def test_a_cell_that_does_not_fit_is_not_run_and_not_scaled_down():
    made = plan(np=[2, 8], arms=["afl", "serial"], rounds=1)
    assert sorted((design.arm, design.np) for design in made.pending.values()) == [("afl", 2), ("serial", 1)]
    assert [made.obstacle(trial) for trial in made.trials] == [
        None,
        None,
        "it needs 8 cores, and --cores is 2",
    ]
    assert "Not run, because --cores is 2: 1 campaigns of main at np=8." in made.announcement()


def test_a_finished_cell_stays_whatever_the_cores_and_more_rounds_run_alone():
    for design in plan(cores=8, np=[8]).pending.values():
        close(design)
    assert len(plan(cores=1, np=[8]).measured) == 9
    assert {design.round for design in plan(cores=8, np=[8], rounds=4).pending.values()} == {4}


def test_studies_share_identical_campaigns_and_only_the_requested_one_runs():
    others = {"tuned": {"settings": {"z3": {"engine": {"solver": "z3"}}}}}
    assert len(plan(others=others, requested=["all", "tuned"]).pending) == 9 + 6
    solvers = {d.setting.engine.solver for d in plan(others=others, requested=["tuned"]).pending.values()}
    assert solvers == {"z3"}


@pytest.mark.parametrize(
    "changes",
    [
        {"seconds": 11},
        {"series": "again"},
        {"settings": {"default": {"budget_share": 0.5}}},
        {"settings": {"default": {"split": 2}}},
        {"settings": {"default": {"options": {"seeds": "single"}}}},
        {"settings": {"default": {"options": {"crc": "bypassed"}}}},
        {"settings": {"default": {"options": {"harness": "enhanced"}}}},
    ],
)
def test_what_determines_a_campaign_changes_its_name(changes):
    assert not plan().designs.keys() & plan(**changes).designs.keys()


@pytest.mark.parametrize("file", ["png/harness.c", "png/seeds/new", "png/dictionary"])
def test_an_edit_to_the_target_makes_new_campaigns(file):
    before = set(plan().designs)
    with Path("targets", file).open("a") as stream:
        stream.write("\n/* more */\n")
    assert not before & plan().designs.keys()


def test_both_arms_with_afl_get_the_laf_intel_build_once_they_can_use_it():
    designs = plan(np=[2, 4]).designs.values()
    with_laf = {(design.arm, design.np) for design in designs if design.settings(Path()).laf_binary}
    assert with_laf == {("afl", 4), ("hybrid", 4)}


def test_a_setting_reaches_the_campaign():
    setting = {"options": {"dictionary": False, "harness": "enhanced"}, "fleet": {"afl_instances": 1}}
    made = plan(targets=["xml"], arms=["hybrid"], rounds=1, settings={"mine": setting})
    [settings] = (design.settings(Path()) for design in made.pending.values())
    assert (settings.dictionary, settings.fleet.afl_instances) == (None, 1)
    assert settings.afl_program.binary == Path("results/builds/harness=enhanced/xml.afl").absolute()


@pytest.mark.parametrize(
    ("part", "arms"),
    [("concolic", {"hybrid"}), ("fleet", {"hybrid"}), ("campaign", {"afl", "hybrid"}), ("analysis", set())],
)
def test_a_change_to_the_source_renames_only_the_arms_that_run_it(tmp_path, monkeypatch, part, arms):
    package = shutil.copytree(
        code._PACKAGE, tmp_path / "package", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(code, "_PACKAGE", package)
    before = {arm: code.arm_digest(arm) for arm in ("afl", "hybrid")}
    (package / part / "more.py").write_text("")
    assert {arm for arm, digest in before.items() if code.arm_digest(arm) != digest} == arms


def test_only_a_run_that_ends_in_failure_asks_for_another():
    design = next(iter(plan().pending.values()))
    attempts, counts = Attempts(design.folder), []
    for failure in ("first", "second", "third", None):
        close(design, failure)
        counts.append(attempts.runs_given_up)
    assert counts == [0, 1, 1, 1]
    assert sorted(path.name for path in design.folder.iterdir()) == [
        "failed-1",
        "failed-2",
        "failed-3",
        "finished",
    ]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"np": [1]}, "hybrid arm of main needs np of at least 2"),
        ({"targets": ["pgn"]}, "did you mean 'png'"),
        ({"settings": {"only": {"targets": ["xml"]}}}, "no setting for these targets"),
    ],
)
def test_an_impossible_study_is_refused(changes, complaint):
    with pytest.raises(SymfleetError, match=complaint):
        plan(**changes)


def test_the_original_set_up_has_one_afl_without_cmplog_whatever_np_is():
    settings = {
        "single": {"arms": ["afl"], "np": [1], "cmplog": False},
        "quarter": {"arms": ["hybrid"], "afl_share": 0.25},
    }
    made = plan(cores=16, np=[8, 16], rounds=1, settings=settings)
    runs = [design.settings(Path()) for design in made.pending.values()]
    assert [(run.np, bool(run.cmplog_binary), run.fleet.afl_instances) for run in runs] == [
        (1, False, None),
        (8, True, 2),
        (16, True, 4),
    ]


def test_the_parts_of_a_split_share_out_the_cores_and_the_seeds(tmp_path):
    made = plan(settings={"halves": {"split": 2}}, rounds=1, arms=["hybrid", "concolic"])
    assert made.obstacle(made.trials[0]) == "np=2 cannot be split into 2 equal hybrid campaigns"
    [design] = made.pending.values()
    parts = planned_parts(design, tmp_path, tmp_path / "out").values()
    assert [part.np for part in parts] == [1, 1]
    assert len({part.seed for part in parts}) == 2
    dealt = sorted(seed.name for part in parts for seed in part.seeds.iterdir())
    assert dealt == [seed.name for seed in design.build.target.seed_files()]


def test_the_claims_run_only_the_cells_that_they_name():
    claims = {
        "wins": {"statement": "", "checks": [{"study": "main", "baseline": {"arm": "afl"}, "above": 1}]}
    }
    made = plan(cores=4, np=[2, 4], claims=claims, requested=["claims"])
    assert {(design.arm, design.np) for design in made.pending.values()} == {("afl", 4), ("hybrid", 4)}
    assert not plan(claims=claims).claims
