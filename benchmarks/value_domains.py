"""What value domains cost, and what reaches their rung.

python benchmarks/value_domains.py overhead pcre2 xml
python benchmarks/value_domains.py campaigns pcre2 --seconds 20 [--no-fast-solve]
"""

import itertools
import os
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec
import typer

from symfleet.build.target import load_target
from symfleet.campaign.layout import Layout
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings
from symfleet.concolic.engine import Engine
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.warm import warm_engine
from symfleet.program import Program
from symfleet.value_domains.admission import Thresholds
from symfleet.value_domains.artifact import verify
from symfleet.value_domains.client import DomainClient
from symfleet.value_domains.coordinator import Coordinator
from symfleet.value_domains.folder import DomainFolder

SETTINGS = {
    "off": EngineSettings(),
    "ungated": EngineSettings(value_profile=True, value_profile_feedback_min_validated_ppm=0),
    "gated": EngineSettings(value_profile=True),
}
INPUTS = 100
COUNTERS = ("generations", "attempts", "solver_queries", "validated", "suppressions", "readmissions")

app = typer.Typer(no_args_is_help=True, add_completion=False)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print_row(*("---" for _ in names))


def measure_overhead(program: Program, seeds: list[bytes], seconds: float, scratch: Path) -> Counter[str]:
    """One engine makes passes over the same inputs, in the order off, on, on, off.

    After the first pass little is left to solve. So runs are short, and profiling weighs the most.
    """
    settings, times = EngineSettings(solver_component="exact"), Counter[str]()
    folder = DomainFolder(scratch / "value-profile", program.binary)
    client, coordinator = (
        DomainClient(folder, settings, times),
        Coordinator(folder, Thresholds.of(settings), times),
    )
    with Engine(program, settings, scratch, 0) as engine:
        made = [each.data for seed in seeds for each in engine.explore(seed).candidates]
        inputs = made[:: len(made) // INPUTS + 1]
        for data in inputs:
            engine.explore(data)
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for side, data in itertools.product(("off", "on", "on", "off"), inputs):
                started = time.perf_counter_ns()
                list(engine.explore(data).candidates)
                explored = time.perf_counter_ns()
                if side == "on":
                    client.refresh()
                    if record := client.record(engine, (explored - started) / 1e9):
                        coordinator.observe(record)
                    coordinator.advance(times["on"] / 1e9)
                    times.update(runs=1, profiling=time.perf_counter_ns() - explored)
                times[side] += time.perf_counter_ns() - started
    return times


@app.command()
def overhead(targets: list[str], seconds: float = 20) -> None:
    """Explorations a second without profiling and with it, the coordinator's work included."""
    warm_engine()
    # A worker shares one core with its target.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    print_header("Target", "Off", "On", "Change", "Time in profiling", "Runs profiled", "µs a profile")
    for name in targets:
        target = load_target(Path("targets", name))
        with tempfile.TemporaryDirectory() as scratch:
            program = target.program(Path("results/bin", f"{name}.symcc"), Path(scratch))
            seeds = [seed.read_bytes() for seed in target.seed_files()]
            times = measure_overhead(program, seeds, seconds, Path(scratch))
        print_row(
            name,
            *(f"{times['runs'] / times[side] * 1e9:,.0f}" for side in ("off", "on")),
            f"{times['off'] / times['on'] - 1:+.1%}",
            f"{times['profiling'] / times['on']:.1%}",
            f"{times['domain.records'] / times['runs']:.0%}",
            f"{times['domain.profile_ns'] / times['domain.records'] / 1000:,.0f}",
        )


@app.command()
def campaigns(name: str, seconds: float = 20, np: int = 2, fast_solve: bool = True) -> None:
    """One concolic campaign for each setting. Every generation that it keeps is verified."""
    target = load_target(Path("targets", name))
    print_header(
        "Setting",
        "Explorations",
        "Edges",
        "Goals",
        *(each.replace("_", " ").capitalize() for each in COUNTERS),
    )
    for label, engine in SETTINGS.items():
        with tempfile.TemporaryDirectory() as scratch:
            program, afl_program = (
                target.program(Path("results/bin", f"{name}.{variant}").absolute(), Path(scratch))
                for variant in ("symcc", "afl")
            )
            settings = CampaignSettings(
                arm="concolic",
                np=np,
                seconds=seconds,
                seeds=target.seed_files()[0].parent,
                program=program,
                afl_program=afl_program,
                engine=msgspec.structs.replace(engine, fast_solve=fast_solve),
            )
            summary = run_campaign(settings, out := Path(scratch, "out"))
            for artifact in Layout(out).value_profile.glob("*.json"):
                verify(artifact)
        counters = Counter(summary.counters)
        counts = (
            summary.executions,
            summary.edges,
            counters["goals"],
            *(counters[f"domain.{c}"] for c in COUNTERS),
        )
        print_row(label, *(f"{count:,}" for count in counts))


if __name__ == "__main__":
    app()
