import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from symfleet.campaign.finds import finds
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings
from symfleet.program import Program

MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none"]


@pytest.mark.parametrize(
    ("afl", "arguments"), [(True, ("@@",)), (False, ())], ids=["afl-file", "engine-stdin"]
)
def test_it_solves_a_chain_and_keeps_the_crash_and_the_hang(lab, afl, arguments):
    lab.out = lab.out.with_name(os.fsdecode("Zoë's [out] $x,time:9 ".encode() + b"\xff"))
    assert "nothing is left" in lab.run(lab.command("explore", "gates", afl=afl, arguments=arguments))
    assert "end of chain" in lab.prints("gates", lab.entries())
    [crash], [hang] = lab.entries("symcc01/crashes"), lab.entries("symcc01/hangs")
    assert subprocess.run([lab.built / "gates.symcc", crash]).returncode == -signal.SIGABRT
    with pytest.raises(subprocess.TimeoutExpired):
        subprocess.run([lab.built / "gates.symcc", hang], timeout=0.2)

    summary, found = lab.summary(), list(finds(lab.out))
    assert summary.generated >= summary.reported >= summary.accepted == len(found) - 1
    assert (found[0].source, found[0].seconds) == ("seed", 0)
    assert all(0 < find.seconds <= summary.seconds for find in found[1:])
    status = lab.run([lab.command("", "")[0], "status", "--json", lab.out])
    assert json.loads(status) == json.loads((lab.out / "summary.json").read_text())


def test_the_serial_arm_stays_on_one_core(lab):
    # The campaign must outlast the second before the listener's first call.
    program = Program(lab.built / "chains.symcc", ("@@",), lab.environment | {"PACE": "2000"})
    settings = CampaignSettings(arm="serial", seeds=lab.seeds, program=program, oversubscribe=True)
    cpus = set()

    def look(_):
        for process in lab.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                cpus.update(process.cpu_affinity())

    summary = run_campaign(settings, lab.out, look)
    assert sorted(cpus) == summary.cpus
    assert (len(cpus), summary.workers, summary.stop_reason) == (1, 1, "dry")
    lab.check_all_links_found()


def test_sixteen_ranks_with_several_masters(lab):
    lab.run(lab.command("explore", "chains", "--np", 16, "--workers-per-master", 5))
    summary = lab.summary()
    assert (summary.masters, summary.workers, summary.stop_reason) == (3, 13, "dry")
    assert summary.executions == 3 * (summary.published + 1)
    lab.check_all_links_found()


def test_under_the_users_mpirun(lab):
    lab.run([*MPIRUN, "-n", "4", *lab.command("explore", "chains", "--workers-per-master", 1)])
    assert (lab.summary().np, lab.summary().masters) == (4, 2)
    lab.check_all_links_found()


@pytest.mark.parametrize("shared", [True, False])
def test_two_hosts(lab, unshare, shared):
    lab.out.mkdir()
    script = [*unshare, Path(__file__).with_name("two_hosts.sh"), "" if shared else lab.out]
    output = lab.run([*script, *lab.command("explore", "chains", "--workers-per-master", 1)], int(not shared))
    if shared:
        assert (lab.summary().masters, lab.summary().workers) == (2, 2)
        lab.check_all_links_found()
    else:
        assert "is not shared with second" in output


def test_a_hung_worker_loses_its_work_to_another(lab):
    lab.environment["PACE"] = "2000"
    campaign = lab.start(lab.command("explore", "chains", "--timeout", 0.5))
    lab.wait_for_entries(8, campaign)
    lab.ranks()[2].suspend()
    assert "a worker hung" in lab.finish(campaign)
    lab.check_all_links_found()


def test_a_dead_target_is_started_again_and_reported(lab):
    lab.environment["PACE"] = "2000"
    campaign = lab.start(lab.command("explore", "chains"))
    lab.wait_for_entries(8, campaign)
    for rank in (1, 2):
        lab.ranks()[rank].children()[rank - 1].kill()
    assert "fork server died and was started again" in lab.finish(campaign)
    lab.check_all_links_found()
