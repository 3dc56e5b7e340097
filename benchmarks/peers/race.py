"""How soon `symfleet explore --np 2` reaches the better peer's best mark, which mark.py measured.

    python benchmarks/peers/race.py

Run it in the checkout, after `./run.sh binaries`. symfleet is charged wall time from its launch, so this
needs two idle cores.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from bench import LIBRARIES, Bench, Targets, benches
from marks import Mark, read_marks

from symfleet.build.log import explained
from symfleet.campaign.layout import Layout
from symfleet.campaign.manifest import read_manifest
from symfleet.errors import SymfleetError
from symfleet.study.inputs import counted_inputs

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def explore(bench: Bench, seconds: float, seed: int) -> list[tuple[float, int]]:
    """The edges after each of symfleet's finds, with its time since the command was launched."""
    out = Path(tempfile.mkdtemp(dir=bench.scratch), "out")
    options = ("--np", 2, "--time", seconds, "--seed", seed, "--afl-binary", bench.afl.binary, "--quiet")
    program = (bench.afl.binary.with_suffix(".symcc"), *bench.afl.arguments)
    words = ("explore", "-i", bench.target.seeds, "-o", out, *options, "--", *program)
    launched = time.time()
    command = [sys.executable, "-m", "symfleet", *map(str, words)]
    subprocess.run(command, cwd=bench.scratch, env=os.environ | bench.afl.environment, check=True)
    # The campaign's own clock starts only once Python has loaded it.
    delay = read_manifest(Layout(out)).launched - launched
    found = list(counted_inputs(out, seconds - delay, ("queue", "crashes")))
    times = [0.0] * len(bench.seeds) + [delay + find.seconds for find, _ in found]
    return list(zip(times, bench.curve(data for _, data in found), strict=True))


def is_current(mark: Mark, bench: Bench) -> bool:
    # Two replays of the same seeds can differ by an edge or so, as FreeType's do.
    same_seeds = math.isclose(mark.seed_edges, bench.seed_edges, rel_tol=0.002)
    return same_seeds and mark.total_edges == bench.total_edges


@app.command(help=__doc__)
def race(
    marks: Annotated[Path, typer.Argument(exists=True)] = Path("benchmarks/peer-marks.csv"),
    targets: Targets = LIBRARIES,
    seconds: Annotated[float, typer.Option(min=1)] = 6.0,
    rounds: Annotated[int, typer.Option(min=1, help="The table gives their median.")] = 1,
) -> None:
    # Compiling the engine is part of installing it, and a first campaign does that.
    for bench in benches(targets[:1]):
        explore(bench, 1.0, seed=0)
    print(f"| Target | Seeds | SymCC | SymSan | symfleet in {seconds:g} s | Passes the better peer after |")
    print("| --- |" + " ---: |" * 5)
    for bench in benches(targets):
        rows = [row for row in read_marks(marks) if row.target == bench.target.name]
        if not rows or not all(is_current(row, bench) for row in rows):
            raise SymfleetError(
                f"{marks} must hold marks for {bench.target.name}, all from today's harness and seeds. "
                "Remove its old rows, and run mark.py again."
            )
        best = [
            max((row.edges for row in rows if row.peer == peer), default=0) for peer in ("SymCC", "SymSan")
        ]
        curves = [explore(bench, seconds, seed) for seed in range(rounds)]
        edges = statistics.median_low(curve[-1][1] for curve in curves)
        passed = statistics.median_high(
            next((when for when, count in curve if count >= max(best)), np.inf) for curve in curves
        )
        cells = [f"{count:,}" if count else "not run" for count in (bench.seed_edges, *best, edges)]
        cells.append(f"{passed:.1f} s" if passed < np.inf else "not passed")
        print(f"| {bench.target.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with explained():
        app()
