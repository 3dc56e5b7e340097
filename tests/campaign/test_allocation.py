import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.campaign import cores
from symfleet.campaign.afl_mix import recipe
from symfleet.campaign.allocation import allocate
from symfleet.campaign.settings import AflSettings, CampaignSettings, FleetSettings
from symfleet.channel.settings import ChannelSettings
from symfleet.concolic.settings import EngineSettings
from symfleet.fleet.roles import assign_groups
from symfleet.program import Program

PROGRAM = Program(Path("program"))


def settings_of(arm, np, **more):
    return CampaignSettings(arm=arm, np=np, program=PROGRAM, afl_program=PROGRAM, **more)


@pytest.mark.parametrize(
    ("arm", "np", "cap", "instances", "masters", "workers"),
    [
        ("afl", 8, None, 8, 0, 0),
        ("serial", 1, None, 0, 1, 1),
        ("concolic", 2, None, 0, 1, 2),
        ("concolic", 190, None, 0, 3, 187),
        ("hybrid", 2, None, 1, 1, 1),
        ("hybrid", 4, None, 2, 1, 1),
        ("hybrid", 8, None, 4, 1, 3),
        ("hybrid", 32, 12, 19, 1, 12),
    ],
)
def test_the_split(arm, np, cap, instances, masters, workers):
    allocation = allocate(settings_of(arm, np, fleet=FleetSettings(max_workers=cap)), list(range(np)))
    assert (len(allocation.afl), allocation.masters, allocation.workers) == (instances, masters, workers)


@given(
    st.sampled_from(["afl", "concolic", "hybrid"]),
    st.integers(2, 200),
    st.integers(1, 200),
    st.integers(1, 99),
)
def test_all_cores_are_used_and_no_two_busy_processes_share_one(arm, np, instances, per_master):
    fleet = FleetSettings(afl_instances=instances, workers_per_master=per_master)
    allocation = allocate(settings_of(arm, np, fleet=fleet), list(range(np)))
    groups = assign_groups(len(allocation.ranks), allocation.masters) if allocation.masters else {}
    busy = [*allocation.afl, *(allocation.ranks[rank] for group in groups.values() for rank in group)]
    assert allocation.cpus == list(range(np))
    assert len({cpu for (cpu,) in busy}) == len(busy) == len(allocation.afl) + allocation.workers
    assert all(groups.values())
    assert arm == "hybrid" or all(len(group) <= per_master + 1 for group in groups.values())


def test_instances_are_mixed_and_paired_across_arms():
    def recipes(arm, seed, **channel):
        binaries = {"cmplog_binary": Path("cmplog"), "laf_binary": Path("laf")}
        settings = settings_of(arm, 8, seed=seed, channel=ChannelSettings(**channel), **binaries)
        return [recipe(settings, index, late=False) for index in range(8)]

    mixed = recipes("afl", 1)
    assert mixed == recipes("hybrid", 1, live_channel=False) != recipes("afl", 2)
    assert recipes("afl", 1, afl_control=True) == recipes("hybrid", 1)
    assert [sum(flag in each.options for each in mixed) for flag in ("-c", "-L", "-Z")] == [4, 1, 1]
    assert [each.binary for each in mixed if each.binary] == [Path("laf")]
    assert len({each.options[each.options.index("-s") + 1] for each in mixed}) == 8


def test_an_unseeded_instance_differs_only_by_its_seed():
    seeded = recipe(settings_of("afl", 2), 0, late=False).options
    at = seeded.index("-s")
    unseeded = recipe(settings_of("afl", 2, afl=AflSettings(seeded=False)), 0, late=False).options
    assert unseeded == seeded[:at] + seeded[at + 2 :]


@pytest.mark.parametrize(
    ("arm", "asked", "used"),
    [("hybrid", "auto", "exact"), ("hybrid", "learned", "learned"), ("concolic", "auto", "auto")],
)
def test_beside_afl_the_engine_samples_only_when_asked(arm, asked, used):
    settings = settings_of(arm, 2, engine=EngineSettings(solver_component=asked))
    assert settings.engine_in_use.solver_component == used


def test_concurrent_claims_are_disjoint_and_take_whole_cores(tmp_path, monkeypatch):
    for cpu in range(8):
        (tmp_path / f"siblings{cpu}").write_text(f"{cpu % 4},{cpu % 4 + 4}\n")
    monkeypatch.setattr(cores, "_TOPOLOGY", f"{tmp_path}/siblings{{}}")
    monkeypatch.setattr(cores, "_LOCK", f"{tmp_path}/lock{{}}")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)))
    with cores.claim_cpus(2, shared=False) as first, cores.claim_cpus(4, shared=False) as second:
        assert (first.cpus, second.cpus) == ([0, 4], [1, 5, 2, 6])
        assert cores.physical_cores(second.cpus) == 2
    with cores.claim_cpus(8, shared=False) as whole:
        assert len(whole.cpus) == 8
