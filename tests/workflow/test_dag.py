"""The whole workflow on a tiny target, with the real compilers, AFL++ and MPI. The tests share one study."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from symfleet.build.digest import content_digest
from symfleet.build.target import load_target
from symfleet.campaign.finds import finds
from symfleet.study.replay import replay

HERE = Path(__file__).parent
SECONDS = 8
# afl-showmap -C never clears the memory that it collects edges in.
ZEROING_MALLOC = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.perturb=255:glibc.malloc.tcache_count=0"}
BINARIES = "results/builds/faults=planted"
STUDIES = {
    "small": {
        "targets": ["tiny"],
        "arms": ["afl", "hybrid", "concolic", "serial"],
        "np": [2, 64],
        "rounds": 1,
        "seconds": SECONDS,
        "source_coverage": True,
        "settings": {"planted": {"options": {"faults": "planted"}}},
        "analyses": ["faults", "funnel", "phases", "triage"],
        "metrics": ["edges", "stats_edges", "data_slots"],
    },
    "doomed": {
        "targets": ["tiny"],
        "arms": ["afl"],
        "np": [1],
        "rounds": 1,
        "seconds": SECONDS,
        "settings": {"wrong": {"options": {"faults": "planted"}, "afl": {"arguments": ["-p", "no-such"]}}},
    },
}


def snakemake(folder, *arguments, cores=2, path="/usr/bin:/bin"):
    command = [sys.executable, "-m", "snakemake", "--snakefile", HERE.parents[1] / "Snakefile"]
    command += ["--cores", str(cores), *arguments, "--configfile", "study.yaml"]
    ended = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert ended.returncode == 0, ended.stdout
    return ended.stdout


def job_count(output, rule):
    found = re.search(rf"^{rule} +(\d+)$", output, re.MULTILINE)
    return int(found[1]) if found else 0


def digests(folder, pattern):
    return {path.relative_to(folder): content_digest(path) for path in folder.glob(pattern)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, afl_folder):
    folder = tmp_path_factory.mktemp("workflow") / "Zoë's study"
    shutil.copytree(HERE / "tiny", folder / "targets" / "tiny")
    config = {
        "name": "test",
        "run": ["small"],
        "studies": STUDIES,
        "afl": str(afl_folder),
        "max_interference": 1,
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(config))
    output = snakemake(folder, "--verbose")
    assert "small: 7 campaigns, 0 finished, 4 to run." in output
    (folder / "first-run.log").write_text(output)
    return folder


@pytest.fixture(scope="module")
def trials(folder):
    return pd.read_csv(folder / "results/test/trials.csv")


@pytest.fixture(scope="module")
def ok(trials):
    return trials[trials["status"] == "ok"].set_index("arm")


def test_every_arm_beats_its_seeds_and_what_does_not_fit_is_shown(folder, trials, ok):
    assert ok["np"].to_dict() == {"serial": 1, "afl": 2, "hybrid": 2, "concolic": 2}
    assert (ok["edges"] > ok["seed_edges"]).all()
    assert (ok["seed_edges"] * SECONDS < ok["auc"]).all()
    assert (ok["auc"] < ok["edges"] * SECONDS).all()
    left_out = trials[trials["np"] == 64]
    assert list(left_out["status"]) == ["not_run"] * 3
    assert left_out["edges"].isna().all()
    report = (folder / "results/test/report.html").read_text()
    assert "it needs 64 cores, and --cores is 2" in report
    assert "Too few rounds" in report


def test_the_comparisons_are_those_of_the_trials(folder, ok):
    table = pd.read_csv(folder / "results/test/tables/comparisons.csv")
    assert set(table["metric"]) == {
        "edges",
        "auc",
        "lines",
        "branches",
        "faults",
        "stats_edges",
        "data_slots",
    }
    for row in table.itertuples():
        assert row.mean_difference == pytest.approx(ok.at[row.arm, row.metric] - ok.at["afl", row.metric])


@pytest.mark.parametrize("arm", STUDIES["small"]["arms"])
def test_replay_counts_what_afl_showmap_counts(folder, ok, afl_folder, tmp_path, arm):
    out, binary = (
        folder / "results/campaigns" / ok.at[arm, "campaign"] / "finished",
        folder / BINARIES / "tiny.afl",
    )
    kept = [find for find in finds(out) if find.kind != "hangs"]

    def showmap(budget):
        inputs = tmp_path / str(budget)
        inputs.mkdir()
        for index, find in enumerate(kept):
            if find.seconds <= budget:
                shutil.copy(find.path, inputs / f"{index:06}")
        command = [afl_folder / "afl-showmap", "-C", "-i", inputs, "-o", tmp_path / "map", "--", binary, "@@"]
        printed = subprocess.run(
            command, capture_output=True, text=True, cwd=tmp_path, env=ZEROING_MALLOC
        ).stdout
        return int(re.search(r"coverage of (\d+) edges", printed)[1])

    assert showmap(SECONDS) == ok.at[arm, "edges"]
    assert showmap(0) == ok.at[arm, "seed_edges"]
    early = kept[len(kept) // 2].seconds
    assert replay(load_target(folder / "targets/tiny"), binary, out, early).edges == showmap(early)


def test_the_engine_finds_both_faults_and_each_has_its_time(folder, ok):
    faults = pd.read_csv(folder / "results/test/faults.csv")
    found = faults[faults["campaign"] == ok.at["concolic", "campaign"]]
    assert list(found["fault"]) == [1, 2]
    assert found["seconds"].between(0, SECONDS, inclusive="right").all()
    table = pd.read_csv(folder / "results/test/tables/small-found.csv").set_index(["arm", "np"])
    assert table.at[("concolic", 2), "faults_percent"] == 100


def test_source_coverage_misses_what_no_queue_entry_can_reach(folder, ok):
    concolic = ok.loc["concolic"]
    # The five lines of fault(), which aborts, and the two that need sink to be -1.
    assert concolic["total_lines"] - concolic["lines"] == 7 + 2
    assert 0 < concolic["branches"] < concolic["total_branches"]
    index = folder / "results/campaigns" / concolic["campaign"] / "source-report/index.html"
    assert f"({concolic['lines']:.0f}/{concolic['total_lines']:.0f})" in index.read_text()


def test_the_profile_accounts_for_every_input_and_streaming_is_timed(folder, ok):
    funnel = pd.read_csv(folder / "results/test/tables/small-funnel.csv").set_index("arm")
    stages = funnel.loc["concolic", ["generated", "distinct", "reported", "accepted"]]
    assert stages.is_monotonic_decreasing
    assert stages["accepted"] == ok.at["concolic", "inputs"] - 1
    assert (ok[["streaming_ms", "one_shot_ms"]] > 0).all(axis=None)


def test_the_scheduler_wakes_only_when_a_job_ends_and_so_leaves_the_cores_to_the_campaigns(folder):
    output = (folder / "first-run.log").read_text()
    assert 0 < output.count("Resources before job selection") <= job_count(output, "total") + 1


def test_a_second_call_has_nothing_to_do(folder):
    assert "Nothing to be done" in snakemake(folder)


def test_more_rounds_plan_only_the_new_campaigns(folder):
    assert job_count(snakemake(folder, "--dry-run", "--config", "rounds=2"), "campaign") == 4


def test_figures_redraws_the_same_bytes_from_the_tables_alone(folder, tmp_path):
    copy = tmp_path / "results" / "test"
    shutil.copytree(
        folder / "results/test", copy, ignore=shutil.ignore_patterns("tables", "figures", "*.html")
    )
    (tmp_path / "study.yaml").write_text("rounds: 5")
    snakemake(tmp_path, "figures", cores=1, path=str(tools_without_a_compiler(tmp_path)))
    assert digests(copy, "**/[a-z]*.*") == digests(folder / "results/test", "**/[a-z]*.*")
    assert list(copy.glob("figures/*.pdf"))
    assert not (tmp_path / "results/campaigns").exists()


def test_a_new_clone_with_only_the_tables_keeps_their_trials_and_runs_only_what_is_new(folder, tmp_path):
    for kept in ("results/test", "targets"):
        shutil.copytree(folder / kept, tmp_path / kept)
    shutil.copy(folder / "study.yaml", tmp_path)
    assert job_count(snakemake(tmp_path, "--dry-run", "--config", "rounds=2"), "campaign") == 4
    assert "4 finished, 0 to run" in snakemake(tmp_path, "results/logs/studies/test/collected")
    assert digests(tmp_path, "results/test/*.csv") == digests(folder, "results/test/*.csv")


def tools_without_a_compiler(tmp_path):
    (tools := tmp_path / "tools").mkdir()
    # Snakemake's Slurm plugin calls `which` when it is imported.
    for name in ("bash", "which"):
        (tools / name).symlink_to(shutil.which(name))
    return tools


def test_no_option_of_snakemake_touches_a_finished_campaign(folder, ok):
    before = digests(folder, "results/campaigns/*/finished")
    receipt = f"results/campaigns/{ok.at['hybrid', 'campaign']}/status"
    assert job_count(snakemake(folder, receipt, "--force", cores=1), "campaign") == 1
    assert len(before) == 4
    assert digests(folder, "results/campaigns/*/finished") == before


def test_a_failed_campaign_is_shown_and_tried_again(folder):
    arguments = ("doomed", "--config", "name=failing")
    assert "1 campaigns failed" in snakemake(folder, *arguments, cores=1)
    trials = pd.read_csv(folder / "results/failing/trials.csv")
    [failed] = trials.itertuples()
    assert (failed.status, failed.failed_attempts) == ("failed", 2)
    assert pd.isna(failed.edges)
    assert "fuzzer01" in failed.reason
    assert f" results/campaigns/{failed.campaign}/failed-2/" in failed.reason
    assert job_count(snakemake(folder, "--dry-run", *arguments, cores=1), "campaign") == 1
