"""How soon `symfleet explore --np 2` reaches the edges that SymCC and SymSan reach in 60 CPU seconds.

    python benchmarks/peers.py mark marks.csv --symcc 'peers/{target}.symcc' \\
        --symsan 'peers/{target}.symsan' --symsan-mutator symsan/bin/libSymSanMutator.so
    python benchmarks/peers.py race marks.csv

Run both in the checkout, after `./run.sh binaries`. Each peer's binary is built from the target's own harness
and flags. Edges are counted by replay on results/bin/<target>.afl. A peer is charged CPU time, without that
of judging its inputs. symfleet is charged wall time from its launch, so `race` needs two idle cores.
"""

import csv
import heapq
import itertools
import os
import resource
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
import psutil
import typer

from symfleet.build import afl
from symfleet.build.log import explained
from symfleet.build.target import Target, load_target
from symfleet.campaign.layout import Layout
from symfleet.campaign.manifest import read_manifest
from symfleet.campaign.sweep import sweep
from symfleet.campaign.warden import MARK
from symfleet.concolic.external import ExternalEngine
from symfleet.concolic.settings import MAX_EFFORT, EngineSettings
from symfleet.coverage.bitmap import Bitmap
from symfleet.coverage.executor import AflExecutor
from symfleet.errors import SymfleetError
from symfleet.program import Outcome
from symfleet.study.inputs import counted_inputs

LIBRARIES = ["png", "xml", "libarchive", "sqlite", "pcre2", "freetype"]
RUN_SECONDS = 1.0
# Every mode begins with input-to-state solving, and passes on to the named solvers what that leaves.
SYMSAN_MODES = {
    "i2s": (),
    "jigsaw": ("SYMSAN_USE_JIGSAW",),
    "z3": ("SYMSAN_USE_JIGSAW", "SYMSAN_USE_Z3"),
    "nested": ("SYMSAN_USE_JIGSAW", "SYMSAN_USE_Z3", "SYMSAN_USE_NESTED"),
}
# afl-fuzz only hands SymSan inputs and judges its answers. It makes no mutation of its own.
HOST_SWITCHES = (
    *("AFL_CUSTOM_MUTATOR_ONLY", "AFL_DISABLE_TRIM", "AFL_FAST_CAL", "AFL_NO_UI", "AFL_NO_AFFINITY"),
    *("AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"),
)
# afl-fuzz logs each entry that it visits. This much log with no new trace means that all have been traced.
DRY_LOG_BYTES = 2_000_000

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
Targets = Annotated[list[str], typer.Option("--target", "-t")]
Pattern = Annotated[str | None, typer.Option(help="The peer's builds. {target} stands for a target's name.")]


class Mark(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    target: str
    peer: str
    setting: str
    cpu_seconds: float
    kept: int
    total_edges: int
    seed_edges: int
    edges: int


class Result(NamedTuple):
    inputs: list[bytes]
    cpu_seconds: float


class Bench:
    """A target in a scratch folder of its own."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.target: Target = load_target(Path("targets", name))
        self.scratch = scratch
        self.afl = self.target.program(Path("results/bin", f"{name}.afl"), scratch)
        self.seeds = [seed.read_bytes() for seed in self.target.seed_files()]
        with AflExecutor(self.afl, scratch) as executor:
            self.total_edges = executor.total_edges
        self.seed_edges = self.edges([])

    def curve(self, inputs: Iterable[bytes]) -> Iterator[int]:
        """The edges of the seeds and the inputs so far, after each input, as a study counts them."""
        with AflExecutor(self.afl, self.scratch, keep_first_runs=True) as executor:
            reached = np.zeros_like(executor.counts)
            for data in itertools.chain(self.seeds, inputs):
                executor.run(data, RUN_SECONDS)
                reached |= executor.counts
                yield int(np.count_nonzero(reached))

    def edges(self, inputs: Iterable[bytes]) -> int:
        return max(self.curve(inputs))


def benches(names: Iterable[str]) -> Iterator[Bench]:
    for name in names:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
            yield Bench(name, Path(scratch))


def reaped_cpu_seconds() -> float:
    """A fork server is not reaped while it lives, so this leaves out triage."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_symcc(bench: Bench, binary: Path, budget: float, turn: float) -> Result:
    """Seeds go first, then inputs with new edges, then those with new hit counts; of each, the newest.

    A run is cut after `turn` CPU seconds and queued again. Its branch map makes it go on from there, past a
    query that Z3 would spend ten seconds on. When the queue is dry, every input comes back at more effort.
    """
    kept: list[bytes] = []
    # Effort, earlier turns, novelty, and arrival.
    queue = [(0, 0, 0, len(seed), seed) for seed in bench.seeds]
    heapq.heapify(queue)
    program = bench.target.program(binary, bench.scratch)
    with (
        AflExecutor(bench.afl, bench.scratch) as executor,
        ExternalEngine(program, EngineSettings(timeout=1000 * budget), bench.scratch) as engine,
    ):
        bitmap, reached = Bitmap(len(executor.counts)), np.zeros_like(executor.counts)

        def novelty(data: bytes) -> tuple[Outcome, int | None]:
            outcome = executor.run(data, RUN_SECONDS)
            if outcome is Outcome.HANG or not (features := bitmap.news(executor.counts, outcome)):
                return outcome, None
            bitmap.merge(features)
            new_edges = executor.counts[reached == 0].any()
            np.bitwise_or(reached, executor.counts, out=reached)
            return outcome, 1 if new_edges else 2

        for seed in bench.seeds:
            novelty(seed)
        start, spent, slowness = reaped_cpu_seconds(), 0.0, 1.0
        while queue and spent < budget:
            effort, turns, rank, arrival, data = heapq.heappop(queue)
            before, began = spent, time.monotonic()
            exploration = engine.explore(data, effort, slowness * min(turn, budget - spent))
            spent = reaped_cpu_seconds() - start
            # The engine's limit is in wall time, which a busy machine stretches.
            slowness = (slowness + max(1.0, (time.monotonic() - began) / max(spent - before, 0.01))) / 2
            if exploration.silence and exploration.outcome is not Outcome.HANG:
                print(f"{binary}: {exploration.silence}", file=sys.stderr)
            if exploration.outcome is Outcome.HANG and not effort:
                heapq.heappush(queue, (effort, turns + 1, rank, arrival, data))
            elif effort < MAX_EFFORT:
                heapq.heappush(queue, (effort + 1, 0, rank, arrival, data))
            for candidate in exploration.candidates:
                outcome, new = novelty(candidate.data)
                if new:
                    kept.append(candidate.data)
                if new and outcome is Outcome.OK:
                    heapq.heappush(queue, (0, 0, new, -len(kept), candidate.data))
    return Result(kept, spent)


def run_symsan(bench: Bench, binary: Path, mutator: Path, budget: float, first_mode: str) -> Result:
    """SymSan's own AFL++ plug-in. When it runs dry or dies, the next mode starts from its finds."""
    modes = list(SYMSAN_MODES)
    kept, spent = dict.fromkeys(bench.seeds), 0.0
    for number in itertools.count(modes.index(first_mode)):
        settings = dict.fromkeys((*HOST_SWITCHES, *SYMSAN_MODES[modes[min(number, len(modes) - 1)]]), "1")
        settings |= {"AFL_CUSTOM_MUTATOR_LIBRARY": str(mutator), "SYMSAN_TARGET": str(binary)}
        found, seconds = symsan_pass(bench, kept, settings, budget - spent, seed=number)
        dry = number >= len(modes) - 1 and kept.keys() >= set(found)
        kept, spent = kept | dict.fromkeys(found), spent + seconds
        if dry or spent >= budget:
            break
    return Result([data for data in kept if data not in bench.seeds], spent)


def symsan_pass(
    bench: Bench, inputs: Iterable[bytes], settings: dict[str, str], budget: float, seed: int
) -> Result:
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    (folder / "in").mkdir()
    for number, data in enumerate(inputs):
        (folder / "in" / str(number)).write_bytes(data)
    out, log, token = folder / "out" / "default", folder / "log", secrets.token_hex(8)
    options = ("-i", folder / "in", "-o", out.parent, "-s", str(seed), "-t", f"{RUN_SECONDS * 1000:.0f}")
    with log.open("wb") as stream:
        host = psutil.Popen(
            [(afl.FOLDER / "afl-fuzz").absolute(), *options, "--", bench.afl.binary, *bench.afl.arguments],
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            cwd=bench.scratch,
            env={**os.environ, **bench.afl.environment, **settings, MARK: token},
        )
    try:
        spent = watch_symsan(host, out / "symsan" / ".cur_input", log, budget)
        files = [file for kind in ("queue", "crashes") for file in sorted((out / kind).glob("id:*"))]
        if not spent:
            raise SymfleetError(f"SymSan traced nothing:\n{log.read_text(errors='replace')[-1000:]}")
        return Result([file.read_bytes() for file in files], spent)
    finally:
        sweep(token, [folder], {host.pid}, grace=0)
        host.wait()
        Path(f"/dev/shm/symsan-union-table-{host.pid}").unlink(missing_ok=True)


def watch_symsan(host: psutil.Process, traced: Path, log: Path, budget: float) -> float:
    """The CPU time of the solvers and the traced runs, from the first trace on."""
    first, spent, last_trace, spent_then, logged_then = None, 0.0, 0, 0.0, 0
    while spent < budget and host.status() != psutil.STATUS_ZOMBIE:
        used = sum(host.cpu_times()[:4])
        if first is None and traced.exists() and traced.stat().st_size:
            first = used - 0.01
        if first is not None:
            spent = used - first
            if (written := traced.stat().st_mtime_ns) != last_trace:
                last_trace, spent_then, logged_then = written, spent, log.stat().st_size
            elif log.stat().st_size - logged_then > DRY_LOG_BYTES:
                return spent_then
        time.sleep(0.02)
    return spent


def read_marks(file: Path) -> list[Mark]:
    with file.open(newline="", encoding="utf-8-sig") as stream:
        return msgspec.convert(list(csv.DictReader(stream)), list[Mark], strict=False)


def add_mark(file: Path, bench: Bench, peer: str, setting: str, result: Result, keep: Path | None) -> None:
    new = Mark(
        target=bench.target.name,
        peer=peer,
        setting=setting,
        cpu_seconds=round(result.cpu_seconds, 1),
        kept=len(result.inputs),
        total_edges=bench.total_edges,
        seed_edges=bench.seed_edges,
        edges=bench.edges(result.inputs),
    )
    print(new, flush=True)
    with file.open("a", newline="") as stream:
        header = [] if stream.tell() else [Mark.__struct_fields__]
        csv.writer(stream, lineterminator="\n").writerows([*header, msgspec.structs.astuple(new)])
    if keep:
        shutil.rmtree(folder := keep / f"{new.target}-{peer}-{setting}", ignore_errors=True)
        folder.mkdir(parents=True)
        for number, data in enumerate(result.inputs):
            (folder / f"{number:06d}").write_bytes(data)


@app.command()
def mark(
    marks: Path,
    targets: Targets = LIBRARIES,
    symcc: Pattern = None,
    symsan: Pattern = None,
    symsan_mutator: Annotated[Path | None, typer.Option(exists=True, resolve_path=True)] = None,
    symcc_turn: Annotated[float, typer.Option(min=0.1, help="CPU seconds until a run is cut.")] = 1.0,
    symsan_mode: Annotated[Literal["i2s", "jigsaw", "z3", "nested"], typer.Option(help="The first.")] = "i2s",
    seconds: Annotated[float, typer.Option(min=1)] = 60.0,
    keep: Annotated[Path | None, typer.Option(help="A folder for the inputs that the peers found.")] = None,
) -> None:
    """Run the peers, and add a row for each run to MARKS. A peer's best row is the one that counts."""
    if not (symcc or symsan) or bool(symsan) != bool(symsan_mutator):
        raise SymfleetError("give --symcc, or --symsan with --symsan-mutator, or all three.")
    for bench in benches(targets):
        if symcc:
            result = run_symcc(bench, peer_binary(symcc, bench), seconds, symcc_turn)
            add_mark(marks, bench, "SymCC", f"turn={symcc_turn:g}", result, keep)
        if symsan and symsan_mutator:
            result = run_symsan(bench, peer_binary(symsan, bench), symsan_mutator, seconds, symsan_mode)
            add_mark(marks, bench, "SymSan", symsan_mode, result, keep)


def peer_binary(pattern: str, bench: Bench) -> Path:
    if not (binary := Path(pattern.replace("{target}", bench.target.name)).absolute()).is_file():
        raise SymfleetError(f"there is no {binary}. Build it, or choose other targets with --target.")
    return binary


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


@app.command()
def race(
    marks: Annotated[Path, typer.Argument(exists=True)],
    targets: Targets = LIBRARIES,
    seconds: Annotated[float, typer.Option(min=1)] = 6.0,
    rounds: Annotated[int, typer.Option(min=1, help="The table gives their median.")] = 1,
) -> None:
    """Run symfleet against the marks in MARKS, and print the table."""
    # Compiling the engine is part of installing it, and a first campaign does that.
    for bench in benches(targets[:1]):
        explore(bench, 1.0, seed=0)
    print(f"| Target | Seeds | SymCC | SymSan | symfleet in {seconds:g} s | Passes the better peer after |")
    print("| --- |" + " ---: |" * 5)
    for bench in benches(targets):
        rows = [row for row in read_marks(marks) if row.target == bench.target.name]
        if {(row.total_edges, row.seed_edges) for row in rows} != {(bench.total_edges, bench.seed_edges)}:
            raise SymfleetError(
                f"{marks} must hold marks for {bench.target.name}, all from today's harness and seeds. "
                "Remove its old rows, and run `mark` again."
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
