import signal
import subprocess

import psutil
import pytest

from symfleet.campaign.finds import finds
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import read_summary
from symfleet.channel.settings import ChannelSettings
from symfleet.corpus.receipts import Receipts
from symfleet.program import Program


def stop(lab, campaign):
    campaign.send_signal(signal.SIGINT)
    return lab.finish(campaign)


def afl_arm(lab, afl_folder, seconds, **more):
    return CampaignSettings(
        arm="afl",
        np=2,
        seconds=seconds,
        seeds=lab.seeds,
        afl_program=Program(lab.built / "gates.afl"),
        afl_folder=afl_folder,
        oversubscribe=True,
        **more,
    )


def deepest_gate_passed(lab, campaign):
    """Gates 1 and 3 open only to AFL++, and 2 and 4 only to the engine."""

    def extensions():
        return [path for path in lab.entries() if ",from:fuzzer" in path.name]

    lab.wait_for(lambda: "depth 4" in lab.prints("gates", extensions()), campaign)
    assert "depth 2" in lab.prints("gates", extensions())


@pytest.mark.parametrize("channel", ["on", "off"])
def test_afl_imports_a_concolic_find_and_the_engine_extends_an_afl_find(lab, channel):
    lab.environment |= {"SYMCC_EMIT_HINTS": "1"}
    campaign = lab.start(lab.command("hybrid", "gates", "--no-adaptive", "--set", f"live_channel={channel}"))
    deepest_gate_passed(lab, campaign)
    of_the_channel = {"channel.imported", "hints.in_place", "pinned_havoc.runs"}
    expected = of_the_channel if channel == "on" else set()
    lab.wait_for(lambda: (live := lab.live()) and expected <= set(live.counters), campaign)
    stop(lab, campaign)
    true_name = Receipts(lab.out / "fuzzer01").true_name
    imports = [path for path in lab.entries("fuzzer01/queue") if ",sync:symcc01," in true_name(path.name)]
    assert "depth 2" in lab.prints("gates", imports)
    summary = lab.summary()
    assert summary.published >= summary.scanned >= summary.imported == len(imports)
    assert {find.source for find in finds(lab.out)} == {"seed", "symcc01", "fuzzer01"}
    assert not {find.path for find in finds(lab.out)} & set(imports)
    assert of_the_channel & set(summary.counters) == expected


def test_a_parked_core_goes_to_afl_and_comes_back(lab):
    lab.environment |= {"CHAINS": "1", "PACE": "2000"}
    campaign = lab.start(lab.command("hybrid", "chains"))

    def states():
        return [instance.state for instance in lab.live().afl] if lab.live() else []

    lab.wait_for(lambda: states() == ["running", "running"] and lab.live().afl[1].executions, campaign)
    [guest] = [process for process in lab.processes("fuzzer02") if process.name() == "afl-fuzz"]
    assert guest.cpu_affinity() == lab.ranks()[1].cpu_affinity()

    # So many new inputs at once that the engine has a backlog.
    for number in range(400):
        (lab.out / f"fuzzer01/queue/id:9{number:05d},op:test").write_bytes(b"%68d" % number)
    lab.wait_for(lambda: guest.status() == psutil.STATUS_STOPPED, campaign)
    lab.wait_for(lambda: guest.status() != psutil.STATUS_STOPPED, campaign)
    stop(lab, campaign)
    counters = lab.summary().counters
    assert counters["master.parkings"] > counters["master.unparkings"] > 0


def test_a_dead_instance_is_reported_and_the_last_one_ends_the_campaign(lab):
    campaign = lab.start(lab.command("hybrid", "gates", "--np", 4, "--no-adaptive"))
    lab.wait_for(lambda: lab.live() and all(instance.executions for instance in lab.live().afl), campaign)
    first, second = (process for process in lab.processes() if process.name() == "afl-fuzz")
    second.kill()
    lab.wait_for(lambda: lab.live().warnings == ["AFL++ instance fuzzer02 died: killed by SIGKILL"], campaign)
    first.kill()
    assert "fuzzer01 died: killed by SIGKILL" in lab.finish(campaign, 1)
    assert lab.summary().stop_reason == "failed"


def test_a_hybrid_under_the_users_mpirun(lab):
    lab.run(
        [
            "mpirun",
            "--oversubscribe",
            "-n",
            "4",
            *lab.command("hybrid", "gates", "--time", 4, "--no-adaptive"),
        ]
    )
    summary = lab.summary()
    assert (len(summary.afl), summary.workers, summary.stop_reason) == (2, 1, "time")
    assert summary.afl_executions > 0


def test_attach_joins_the_users_afl_and_leaves_it_running(lab, afl_folder):
    names = ("AFL_NO_UI", "AFL_NO_AFFINITY", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES")
    fuzz = [
        afl_folder / "afl-fuzz",
        "-M",
        "fuzzer01",
        "-i",
        lab.seeds,
        "-o",
        lab.out,
        "--",
        "./gates.afl",
        "@@",
    ]
    # One stroke of havoc can guess gates 1 and 3 together.
    (lab.seeds / "guessed").write_bytes(b"\xb7\xb7".ljust(68, b"x"))
    symfleet = lab.command("", "")[0]
    mutator = {"AFL_CUSTOM_MUTATOR_LIBRARY": lab.run([symfleet, "mutator"]).strip()}
    afl = subprocess.Popen(
        fuzz, cwd=lab.built, env=dict.fromkeys(names, "1") | mutator, stdout=subprocess.DEVNULL
    )
    try:
        attach = [
            "attach",
            "-o",
            lab.out,
            "-a",
            "fuzzer01",
            "-n",
            "symcc01",
            "--",
            lab.built / "gates.symcc",
            "@@",
        ]
        campaign = lab.start([symfleet, *attach])
        deepest_gate_passed(lab, campaign)
        stop(lab, campaign)
        assert afl.poll() is None
        assert not (lab.out / "fuzzer01/.channel").is_symlink()
        assert read_summary(lab.out / "symcc01/summary.json").counters["channel.imported"]
        assert "interrupted" in lab.run([symfleet, "status", lab.out])
    finally:
        afl.terminate()
        afl.wait()


def test_the_afl_arm_keeps_the_times_of_its_finds_over_a_resume(lab, afl_folder):
    def run(seconds):
        settings = afl_arm(lab, afl_folder, seconds, cmplog_binary=lab.built / "gates.cmplog")
        summary = run_campaign(settings, lab.out)
        return summary, [(find.source, find.seconds) for find in finds(lab.out)]

    summary, first = run(2)
    assert ["-c" in instance.options for instance in summary.afl] == [True, False]
    assert {source for source, _ in first} == {"seed", "fuzzer01", "fuzzer02"}
    assert all(seconds > 0 for _, seconds in first[1:])
    again, second = run(3)
    assert set(first) <= set(second)
    assert all(seconds > 2 for _, seconds in set(second) - set(first))
    assert again.afl_executions > summary.afl_executions


def test_the_cmplog_instance_is_not_made_to_rewrite_its_dictionary(lab, afl_folder):
    """AFL++ does that whenever it writes `fuzzer_stats`."""
    settings = afl_arm(lab, afl_folder, 6, cmplog_binary=lab.built / "gates.cmplog")
    readings = []
    summary = run_campaign(
        settings, lab.out, lambda live: readings.append([afl.executions for afl in live.afl])
    )
    with_cmplog, without = ({runs for runs in column if runs} for column in zip(*readings, strict=True))
    assert len(with_cmplog) <= 2 < len(without)
    assert summary.afl[0].executions > max(with_cmplog, default=0)


@pytest.mark.parametrize("control", [True, False])
def test_the_afl_arm_heeds_the_channel_only_as_the_control(lab, afl_folder, control):
    settings = afl_arm(lab, afl_folder, 3, channel=ChannelSettings(data_coverage=True, afl_control=control))
    summary = run_campaign(settings, lab.out)
    first, second = summary.afl
    assert ("sharing.delivered" in summary.counters) == control
    assert (first.plain_map, second.plain_map) == (True, not control)
    assert (second.total_edges > first.total_edges) == control
    assert (summary.edges, summary.total_edges) == (first.edges, first.total_edges) or not control
