import csv
import json
import re
import shutil
import subprocess

import pytest

from symfleet.build.catalog import Catalog
from symfleet.build.describe import write_table
from symfleet.build.packages import compile_variant, configure
from symfleet.build.workshop import link_command
from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError

PAIRS_CHECK = "results/bin/checks/pairs.json"


def test_the_check_counts_sound_seeds_and_proven_faults(study):
    checked = json.loads((study.folder / "results/builds/faults=planted/checks/count.json").read_text())
    assert (checked["seeds"], checked["faults"]) == (1, 1)
    assert 0 < checked["seed_edges"] < checked["total_edges"]


def test_an_edit_to_a_harness_relinks_that_target_alone(study):
    wanted = ("--dry-run", PAIRS_CHECK, "results/bin/checks/echo.json")
    assert "Nothing to be done" in study.snakemake(*wanted).stdout
    harness = study.folder / "targets/pairs/harness.c"
    saved = shutil.copy2(harness, study.folder)
    harness.write_text(harness.read_text() + "// edited\n")
    planned = re.findall(r"^ +output: (.*)", study.snakemake(*wanted).stdout, re.MULTILINE)
    shutil.copy2(saved, harness)
    binaries = [f"results/bin/pairs.{variant}" for variant in ("afl", "cmplog", "coverage", "symcc")]
    assert sorted(planned) == [PAIRS_CHECK, *binaries]


def test_a_run_that_installs_afl_again_goes_on_to_its_goal(study):
    planned = study.snakemake("--dry-run", PAIRS_CHECK, "--forcerun", "install_afl").stdout
    assert f"output: {PAIRS_CHECK}" in planned
    assert "compile_package" not in planned


def test_the_table_has_a_row_of_measurements(study):
    run = study.snakemake("results/bin/descriptions/pairs.json")
    assert run.returncode == 0, run.stdout
    write_table([study.folder / "results/bin/descriptions/pairs.json"], study.folder / "table.csv")
    [row] = csv.DictReader((study.folder / "table.csv").read_text().splitlines())
    assert (row["target"], row["origin"], row["seeds"], row["stability_percent"]) == (
        "pairs",
        "local",
        "1",
        "100.0",
    )
    share = 100 * int(row["seed_edges"]) / int(row["total_edges"])
    assert float(row["seed_coverage_percent"]) == pytest.approx(share, abs=0.01)


def test_source_coverage_finds_the_sources_of_the_library(study, tmp_path):
    binary, raw, merged = study.binary("pairs.coverage"), tmp_path / "raw", tmp_path / "merged"
    subprocess.run(
        [binary, study.folder / "targets/pairs/seeds/two"], env={"LLVM_PROFILE_FILE": raw}, check=True
    )
    subprocess.run([llvm_tool("llvm-profdata"), "merge", raw, "-o", merged], check=True)
    shown = subprocess.check_output(
        [llvm_tool("llvm-cov"), "show", binary, "-instr-profile", merged], text=True
    )
    assert re.search(r"\| +8\| +if \(text\[i\] == '='\)", shown)
    assert "driver" not in shown


def test_a_failed_build_quotes_the_error_and_names_its_log(study):
    (broken := study.folder / "targets/broken/seeds").mkdir(parents=True)
    broken.with_name("target.yaml").write_text("format: 1\nsources: [main.c]")
    broken.with_name("main.c").write_text("int main(void) { return undeclared; }")
    run = study.snakemake("results/bin/broken.afl")
    assert run.returncode != 0
    assert "undeclared identifier" in run.stdout
    assert f"The whole log is {study.folder}/results/logs/build/bin/broken.afl.log" in run.stdout
    assert "Traceback" not in run.stdout


def test_a_makefile_that_ignores_the_compiler_is_refused(tmp_path, monkeypatch, log):
    (seeds := tmp_path / "targets/deaf/seeds").mkdir(parents=True)
    seeds.with_name("target.yaml").write_text(
        "format: 1\npackages: [{name: p, source: ., system: make}]\nprogram: p"
    )
    seeds.with_name("Makefile").write_text("p:\n\ttouch p\n")
    monkeypatch.chdir(tmp_path)
    build = Catalog([tmp_path / "targets"], {}).build("deaf")
    configure(build.configured[0], log)
    with pytest.raises(SymfleetError, match=r"compiled nothing of p with \$\(CC\)"):
        compile_variant(build.compiled("coverage")[0], 1, log)


def test_a_wrong_program_is_told_what_was_linked(study):
    [tree] = (study.folder / "results/packages/show").glob("afl-*")
    with pytest.raises(SymfleetError, match="`program` is shw, but `make` linked show in"):
        link_command(tree, "shw")
