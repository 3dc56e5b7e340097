import csv
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symfleet.build.log import Log
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings, FleetSettings
from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.engine import Engine
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.warm import warm_engine
from symfleet.program import Program
from symfleet.value_domains.artifact import verify
from symfleet.value_domains.comparisons import profile
from symfleet.value_domains.feedback import Domain
from symfleet.value_domains.lifecycle import show_lifecycle
from symfleet.value_domains.rung import DomainRung

HERE = Path(__file__).parent
SETTINGS = EngineSettings(
    fast_solve=False, multi_solve=0, prefix_dag=False, solver_component="exact", solver_timeout=10
)
SIMPLE_COMPARISONS = 18
INPUTS = st.lists(st.sampled_from([0, 1, 2, 3, 4, 253, 254, 255]), min_size=32, max_size=32).map(bytes)
VALUES = st.sets(
    st.sampled_from([0, 2, 3, 4, 6, 255, 2**31, 2**32 - 3, 2**32 - 2, 2**32 - 1]), min_size=1, max_size=3
)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    binary = tmp_path_factory.mktemp("comparisons") / "program"
    compiler = Path(sys.executable).with_name("symfleet-cc")
    subprocess.run([compiler, "-w", "-O0", HERE / "comparisons.c", "-o", binary], check=True)
    warm_engine()
    return Program(binary)


@pytest.fixture(scope="module")
def solve(program):
    """solve(data, domains) gives the exact candidates, the counters, the feedback and the sightings."""
    rung = DomainRung(SETTINGS)
    with Engine(program, SETTINGS, program.binary.parent, seed=0, rungs=[rung]) as engine:

        def sightings():
            return profile(engine.path["terms"], engine.path["events"][: engine.path["event_count"]])

        def run(data, domains):
            rung.use(domains)
            engine.branches = BranchMap(None)
            exploration = engine.explore(data)
            candidates = [each for each in exploration.candidates if each.exact]
            return candidates, exploration.counters, rung.take_feedback(), sightings()

        yield run


def everywhere(sightings, values):
    fitting = {
        (site, bits): sorted({value % 2**bits for value in values}) for site, bits, *_ in sightings.tolist()
    }
    return [Domain(site, bits, tuple(values)) for (site, bits), values in fitting.items()]


@settings(max_examples=15)
@given(INPUTS, VALUES)
def test_what_is_solvable_without_domains_is_solvable_with_them(solve, data, values):
    plain, _, _, sightings = solve(data, [])
    helped, counters, feedback, _ = solve(data, everywhere(sightings, values))
    assert len(plain) >= SIMPLE_COMPARISONS
    assert {(each.position, each.want) for each in helped} == {(each.position, each.want) for each in plain}
    assert all(row.is_conserved for row in feedback)
    assert counters["domain.attempts"] == sum(row.attempts for row in feedback) > 0
    assert counters["domain.attempts"] == counters["domain.validated"] + counters["domain.fallbacks"]


@pytest.mark.parametrize("start", [3, 254])
def test_the_prefilter_passes_just_the_values_that_turn_a_comparison(solve, start):
    """Each simple comparison has a byte of its own, so any value that passes must give a valid model."""
    data = bytes([start] * 32)

    def outcomes(byte):
        def orders(left, right):
            return [left < right, left <= right, left > right, left >= right]

        signed = byte - 256 * (byte > 127)
        return [
            byte == 3,
            byte != 3,
            *orders(byte, 3),
            *orders(3, byte),
            *orders(signed, -2),
            *orders(-2, signed),
        ]

    for other in (2, 3, 4, 253, 254, 255):
        domains = [
            Domain(site, bits, (value,))
            for site, bits, value, _ in solve(bytes([other] * 32), [])[3].tolist()
        ]
        candidates, counters, _, _ = solve(data, domains)
        turned = [
            next(offset for offset in range(32) if each.data[offset] != start)
            for each in candidates
            if each.rung == "domain" and each.data[SIMPLE_COMPARISONS:] == data[SIMPLE_COMPARISONS:]
        ]
        expected = [
            n for n, (a, b) in enumerate(zip(outcomes(start), outcomes(other), strict=True)) if a != b
        ]
        assert turned == expected
        assert counters["domain.prefilter_rejects"] >= SIMPLE_COMPARISONS - len(expected)


def test_a_domain_goes_through_its_whole_life(tmp_path):
    out = tmp_path / "out"
    show_lifecycle(HERE.parents[1] / "workflow/resources/failing_domain.c", out, Log(tmp_path / "log"))
    with (out / "stages.csv").open() as file:
        stages = {row.pop("stage"): {k: int(v) for k, v in row.items()} for row in csv.DictReader(file)}
    assert list(stages)[1:] == [
        "admitted",
        "failing",
        "suppressed",
        "not queried",
        "readmitted",
        "queried again",
    ]
    assert stages["failing"]["solver_unsat"] == stages["failing"]["solver_queries"] >= 8
    assert stages["not queried"]["solver_queries"] == 0 < stages["not queried"]["runs"]
    assert stages["queried again"]["solver_queries"] == 1
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=out, check=True)


def test_the_workers_of_a_resumed_campaign_use_the_domains_that_it_recovers(program, tmp_path):
    (seeds := tmp_path / "seeds").mkdir()
    (seeds / "zeros").write_bytes(bytes(32))
    engine = EngineSettings(
        value_profile=True, value_profile_min_observations=1, fast_solve=False, max_goals=2
    )
    campaign = CampaignSettings(
        arm="serial",
        seeds=seeds,
        program=program,
        engine=engine,
        fleet=FleetSettings(max_items=3),
        oversubscribe=True,
    )
    for _ in range(2):
        counters = run_campaign(campaign, tmp_path / "out").counters
    artifacts = [verify(file) for file in (tmp_path / "out/value-profile").glob("*.json")]
    assert len(artifacts) == counters["domain.generations"] >= 2
    assert all(counters[f"domain.{name}"] for name in ("records_recovered", "generations_loaded", "attempts"))
