"""What it costs to learn one input's edges: from a fork server that stays, or from a new afl-showmap."""

import itertools
import subprocess
import time
from pathlib import Path

import msgspec

from symfleet.build.log import clean_environment
from symfleet.build.plan import Build
from symfleet.coverage.executor import AflExecutor
from symfleet.errors import SymfleetError
from symfleet.study.inputs import RUN_SECONDS, SCRATCH, bench, counted_inputs

FORMAT = 1
_SAMPLE = 100


class TriageCost(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    streaming_ms: float
    one_shot_ms: float


def measure(build: Build, out: Path, budget: float) -> TriageCost:
    """On the same inputs, spread evenly over the campaign's queue."""
    queue = [data for _, data in counted_inputs(out, budget, ("queue",))]
    sample = list(itertools.islice(itertools.cycle(queue[:: len(queue) // _SAMPLE + 1]), _SAMPLE))
    showmap = str(build.afl.program("afl-showmap").absolute())
    with bench(build.target, build.binary("afl")) as program, AflExecutor(program, SCRATCH) as executor:
        executor.run(sample[0], RUN_SECONDS)
        started = time.perf_counter()
        for data in sample:
            executor.run(data, RUN_SECONDS)
        streamed = time.perf_counter()

        file, edges = SCRATCH.resolve() / "input", SCRATCH.resolve() / "edges"
        command = [
            showmap,
            "-q",
            "-t",
            str(round(1000 * RUN_SECONDS)),
            "-o",
            str(edges),
            "--",
            *program.command(file),
        ]
        environment = {**clean_environment(), **program.environment}
        for data in sample:
            file.write_bytes(data)
            subprocess.run(command, input=data, env=environment, capture_output=True)
        ended = time.perf_counter()
        if not (edges.exists() and edges.read_bytes()):
            raise SymfleetError(f"{showmap} shows no edges for {program.binary}.")
    return TriageCost(
        streaming_ms=round(1000 * (streamed - started) / _SAMPLE, 4),
        one_shot_ms=round(1000 * (ended - streamed) / _SAMPLE, 4),
    )
