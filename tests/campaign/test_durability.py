import random
import signal
import time
from pathlib import Path

KILLS = 20


def memory_in_use(processes):
    """The shared memory of a running campaign: its folders, and the System V segments that it made."""
    folders = {
        Path(word).parent for process in processes for word in process.cmdline() if word.endswith("/plan")
    }
    return [*folders, *(folder.with_name(f"{folder.name}-ranks") for folder in folders)]


def segments_made_by(pids):
    rows = [line.split() for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:]]
    return [row for row in rows if int(row[4]) in pids]


def test_twenty_kills_lose_nothing(lab):
    chance, command = random.Random(1), lab.command("explore", "chains", "--set", "fragments=off")
    # Slow enough that finds are left for every launch, however late its kill comes.
    lab.environment |= {"CHAINS": "10", "PACE": "25000"}
    kept = {}
    for kill in range(KILLS):
        campaign = lab.start(command)
        if kill % 4:
            lab.wait_for_entries(len(kept) + 1, campaign)
        elif kill % 8:
            lab.wait_for(lambda: len(lab.ranks()) == 3, campaign)
        time.sleep(chance.uniform(0, 0.03 if kill % 4 else 0.6))
        victim = lab.ranks()[chance.randrange(3)] if kill % 8 and chance.random() < 0.6 else campaign
        victim.kill()
        lab.wait_for(lambda: not lab.processes(), seconds=5)
        output = lab.finish(campaign, -signal.SIGKILL if victim is campaign else 1)
        assert victim is campaign or "a rank has died" in output
        now = {path.name: path.read_bytes() for path in lab.entries()}
        assert kept.items() <= now.items()
        kept = now
    del lab.environment["PACE"]
    lab.run(command)
    assert lab.summary().published > len(kept) > KILLS
    assert not list((lab.out / ".symfleet/epochs").iterdir())
    lab.check_all_links_found()


def test_a_killed_hybrid_leaves_nothing_behind_and_resumes(lab):
    command = lab.command("hybrid", "gates", "--cmplog-binary", lab.built / "gates.cmplog")
    campaign = lab.start(command)
    lab.wait_for(lambda: lab.live() and lab.live().generated and len(lab.live().afl) == 2, campaign)
    processes = lab.processes()
    pids, folders = {process.pid for process in processes}, memory_in_use(lab.ranks().values())
    assert segments_made_by(pids)
    assert [folder.exists() for folder in folders] == [True, True]
    campaign.kill()
    lab.wait_for(lambda: not lab.processes(), seconds=5)
    lab.finish(campaign, -signal.SIGKILL)
    assert not segments_made_by(pids)
    assert not any(folder.exists() for folder in folders)
    assert "killed" in lab.run([command[0], "status", lab.out])

    before = lab.live()
    budget = before.seconds + 2
    lab.run(lab.command("hybrid", "gates", "--time", budget))
    after = lab.summary()
    assert (after.epoch, after.stop_reason) == (2, "time")
    assert after.seconds >= budget
    assert after.generated >= before.generated
    assert after.cpu_seconds > before.cpu_seconds
    lab.run(lab.command("hybrid", "gates", "--time", budget))
    assert lab.summary() == after


def test_a_live_folder_is_refused_and_ctrl_c_stops_cleanly(lab):
    lab.environment["PACE"] = "100000"
    command = lab.command("explore", "chains")
    campaign = lab.start(command)
    lab.wait_for(lab.live, campaign)
    assert "running" in lab.run([command[0], "status", lab.out])
    assert "another campaign is running" in lab.run(command, 1)
    campaign.send_signal(signal.SIGINT)
    assert "warning" not in lab.finish(campaign)
    assert lab.summary().stop_reason == "interrupted"
    assert not lab.processes()


def test_a_full_disk_stops_with_a_message_and_a_folder_that_resumes(lab, unshare):
    lab.out.mkdir()
    script = """
        ip link set lo up
        ip address add 192.0.2.1/32 dev lo  # This once left Open MPI without an interface.
        mount -t tmpfs -o size=160k none "$0"
        "$@" && exit 9
        mount -o remount,size=50m "$0"
        "$@" && cp -a "$0" "$0.copy"
    """
    output = lab.run([*unshare, "sh", "-ec", script, lab.out, *lab.command("explore", "chains")])
    assert "the disk is full" in output
    lab.out = lab.out.with_suffix(".copy")
    assert lab.summary().epoch == 2
    lab.check_all_links_found()
