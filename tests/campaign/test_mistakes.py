import shutil
import struct
import subprocess
import sys

import pytest

# gates.c compares word * A + B.
CRASH, HANG = (
    b"x" * offset
    + struct.pack("<I", (value - 0x7F4A7C15) * pow(0x9E3779B1, -1, 1 << 32) % (1 << 32))
    + b"x" * 60
    for offset, value in ((12, 0xDEADBEEF), (16, 0x0BADF00D))
)


@pytest.mark.parametrize(
    ("verb", "options", "status", "message"),
    [
        ("explore", ["--time", "soon"], 2, "no duration"),
        ("explore", ["--time", "0"], 2, "no duration"),
        ("explore", ["--np", "0"], 2, "--np"),
        ("explore", ["-i", "nowhere"], 1, "is no folder"),
        ("explore", ["--afl-binary", "nowhere"], 1, "no executable file"),
        ("explore", ["--afl-binary", "true"], 1, "no AFL++ instrumentation"),
        ("explore", ["--set", "max_dept=1"], 1, "Did you mean max_depth?"),
        (
            "explore",
            ["--set", "focus=all"],
            1,
            "focus cannot be 'all': it takes adaptive, density, equal, off",
        ),
        ("explore", ["--set", "scheduler=best"], 1, "it takes fifo, payoff, score"),
        ("explore", ["--set", "focus_bytes=9-3"], 1, "start <= end"),
        ("hybrid", ["--np", "1"], 1, "np of at least 2"),
        ("hybrid", ["-x", "nowhere"], 1, "dictionary"),
        ("hybrid", ["--afl-folder", "nowhere"], 1, "afl-fuzz is not in"),
    ],
)
def test_a_bad_option_is_named_before_anything_is_made(lab, verb, options, status, message):
    assert message in lab.run(lab.command(verb, "gates", *options), status)
    assert not lab.out.exists()


def test_binaries_of_two_programs_are_refused(lab):
    command = lab.command("hybrid", "gates", "--cmplog-binary", lab.built / "chains.afl")
    assert "built from different sources: see chains.c and gates.c" in lab.run(command, 1)
    assert not lab.out.exists()


def test_a_hybrid_needs_an_afl_build_beside_the_program_or_by_name(lab, tmp_path):
    shutil.copy(lab.built / "gates.symcc", tmp_path)
    lab.built = tmp_path
    assert "name the afl-clang-fast build" in lab.run(lab.command("hybrid", "gates", afl=False), 2)


def test_np_above_the_cores_is_refused(lab):
    command = lab.command("explore", "gates", "--np", 9999)
    command.remove("--oversubscribe")
    assert "np is 9999" in lab.run(command, 1)


def test_what_mpirun_complains_of_is_passed_on(lab):
    lab.environment["OMPI_MCA_plm"] = lab.environment["PRTE_MCA_plm"] = "no_such_launcher"
    assert "component was not found" in lab.run(lab.command("explore", "gates"), 1)


def test_a_folder_of_something_else_is_left_alone(lab):
    lab.out = lab.seeds
    assert "no symfleet campaign" in lab.run(lab.command("explore", "gates"), 1)
    assert [path.name for path in lab.out.iterdir()] == ["plain"]


def test_a_corrected_command_works_but_a_campaign_keeps_its_binaries(lab):
    swapped = [word.replace("chains.symcc", "chains.afl") for word in lab.command("explore", "chains")]
    assert "not built by symfleet-cc" in lab.run(swapped, 1)
    assert "@@" in lab.run(lab.command("explore", "chains", arguments=())).split("has made no input: ")[1]
    lab.run(lab.command("explore", "chains", "--max-items", 5))
    assert lab.summary().stop_reason == "items"
    assert "on other binaries" in lab.run(lab.command("explore", "gates"), 1)

    manifest = lab.out / ".symfleet/manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    assert "has format 2" in lab.run(lab.command("explore", "chains"), 1)
    manifest.write_text("{")
    assert "is damaged" in lab.run(lab.command("explore", "chains"), 1)


def test_bad_seeds_are_fatal_alone_and_skipped_among_good_ones(lab):
    good = (lab.seeds / "plain").read_bytes()
    (lab.seeds / "plain").write_bytes(b"")
    assert "no usable seed" in lab.run(lab.command("explore", "gates"), 1)
    (lab.seeds / "crash").write_bytes(CRASH)
    (lab.seeds / "hang").write_bytes(HANG)
    assert "every seed crashes or hangs" in lab.run(lab.command("explore", "gates"), 1)

    (lab.seeds / "good").write_bytes(good)
    campaign = lab.start(lab.command("hybrid", "gates"))
    lab.wait_for(lambda: (live := lab.live()) and len(live.warnings) == 3 and live.afl_executions, campaign)
    campaign.terminate()
    output = lab.finish(campaign)
    for complaint in ("'plain': it is empty", "'crash': it ends in a crash", "'hang': it ends in a hang"):
        assert complaint in output


@pytest.mark.parametrize("module", ["symfleet.campaign.run", "symfleet.fleet.master_loop", "symfleet.cli"])
def test_only_workers_import_numba_or_numpy(module):
    code = f"import sys, {module}; print({{'numba', 'numpy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
