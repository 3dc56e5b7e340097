"""The wheel's own files, away from the checkout."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from symfleet.build.catalog import AFL_SOURCE

ROOT = Path(__file__).parents[2]
ONE_TARGET = ("--configfile", "config/quick.yaml", "--config", "targets=png", "rounds=1")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def python(site):
    def run(*arguments, folder, status=0):
        ended = subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(site)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (ended.returncode, "Traceback" in ended.stdout) == (status, False), ended.stdout
        return ended.stdout

    return run


@pytest.fixture
def study(python, tmp_path):
    python("-m", "symfleet", "init", "Zoë's study", folder=tmp_path)
    return tmp_path / "Zoë's study"


def campaigns_in(dry_run):
    return int(re.search(r"^campaign +(\d+)$", dry_run, re.MULTILINE)[1])


def test_campaigns_and_builds_have_the_same_digests_as_in_the_checkout(python, site, tmp_path):
    code = (
        "from symfleet.build import bundle, catalog; from symfleet.study.code import arm_digest;"
        "targets = catalog.Catalog([bundle.BUNDLE / 'targets'], {});"
        "print(arm_digest('hybrid'), [targets.build(name).check_digest for name in targets.names]);"
        "print(bundle.BUNDLE)"
    )
    digests, bundle = python("-c", code, folder=tmp_path).splitlines()
    assert bundle == str(site / "symfleet/bundled")
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines() == [
        digests,
        str(ROOT),
    ]


def test_a_new_study_folder_plans_from_its_own_config(python, study):
    config = study / "config/quick.yaml"
    config.write_text(re.sub(r"arms: \[.*\]", "arms: [afl, serial]", config.read_text()))
    planned = python("-m", "symfleet", "run", "-n", "--cores", "2", *ONE_TARGET, "--", "all", folder=study)
    assert campaigns_in(planned) == 2
    assert "results/quick/report.html" in planned


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["coverge"], "no study or rule 'coverge'; did you mean 'coverage'?"),
        (["results/bin/pgn.afl"], "did you mean 'png'?"),
        (["--config", "afl=3"], "Expected `str | null`, got `int` - at `$.afl`"),
        (["--configfile", "config/quick.yaml", "faults"], "A study's name goes before --configfile"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(python, study, arguments, message):
    assert message in python("-m", "symfleet", "run", *arguments, folder=study, status=1)


def test_what_an_earlier_installation_fetched_is_kept_and_built_on(python, study):
    (study / AFL_SOURCE).mkdir(parents=True)
    (study / AFL_SOURCE / ".snakemake_timestamp").touch()
    os.utime(study / AFL_SOURCE / ".snakemake_timestamp", (1, 1))
    planned = python("-m", "symfleet", "run", "-n", "results/tools/afl/afl-fuzz", folder=study)
    assert re.findall(r"^\w*rule (\w+):", planned, re.MULTILINE) == ["install_afl"]


def test_init_again_restores_what_is_missing_and_keeps_what_was_edited(python, study):
    (study / "config/config.yaml").write_text("mine")
    (study / "config/quick.yaml").unlink()
    assert re.findall("wrote (.*)", python("-m", "symfleet", "init", ".", folder=study)) == [
        "config/quick.yaml"
    ]
    assert (study / "config/config.yaml").read_text() == "mine"


def test_another_workflow_is_neither_run_nor_changed(python, tmp_path):
    (tmp_path / "Snakefile").write_text("rule other:\n    shell: 'true'\n")
    assert "is no study folder" in python("-m", "symfleet", "run", folder=tmp_path, status=1)
    assert "another workflow's" in python("-m", "symfleet", "init", ".", folder=tmp_path, status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["Snakefile"]


def test_the_documented_module_plans_a_study_for_a_rule_of_the_users(python, study):
    page = (ROOT / "docs/install.md").read_text()
    (study / "Snakefile").write_text(re.search(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1])
    planned = python("-m", "snakemake", "-n", "--cores", "2", *ONE_TARGET, folder=study)
    assert campaigns_in(planned) == 3
    assert "rule paper:" in planned
