"""The edges that SymCC and SymSan reach in 60 CPU seconds. Each run adds a row to the file of marks.

    python benchmarks/peers/mark.py symcc marks.csv 'peers/{target}.symcc' --version TEXT
    python benchmarks/peers/mark.py symsan marks.csv 'peers/{target}.symsan' --version TEXT \\
        --mutator symsan/bin/libSymSanMutator.so

Run it in the checkout, after `./run.sh binaries`. Each peer's binary is built from the target's own harness
and flags. Edges are counted by replay on results/bin/<target>.afl. A peer is charged CPU time, without that
of running its inputs to judge them.
"""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer
from bench import LIBRARIES, Bench, Result, Targets, benches
from marks import Mark, append_mark
from symcc_loop import run_symcc
from symsan_loop import run_symsan

from symfleet.build.log import explained
from symfleet.errors import SymfleetError

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
Builds = Annotated[str, typer.Argument(help="The peer's builds. {target} stands for a target's name.")]
Version = Annotated[str, typer.Option(help="The peer's commit and what it was built with, for the record.")]
Seconds = Annotated[float, typer.Option(min=1, help="The CPU time of each run.")]
Keep = Annotated[Path | None, typer.Option(help="A folder for the inputs that the peer found.")]


@app.command()
def symcc(
    marks: Path,
    builds: Builds,
    version: Version,
    targets: Targets = LIBRARIES,
    turn: Annotated[float, typer.Option(min=0.1, help="CPU seconds until a run is cut.")] = 1.0,
    seconds: Seconds = 60.0,
    keep: Keep = None,
) -> None:
    """Run SymCC, with its QSYM back end."""
    run = partial(run_symcc, budget=seconds, turn=turn)
    add_marks(marks, builds, targets, Peer("SymCC", version, f"turn={turn:g}", run), keep)


@app.command()
def symsan(
    marks: Path,
    builds: Builds,
    version: Version,
    mutator: Annotated[Path, typer.Option(exists=True, resolve_path=True, help="SymSan's plug-in.")],
    targets: Targets = LIBRARIES,
    mode: Annotated[Literal["i2s", "jigsaw", "z3", "nested"], typer.Option(help="The first mode.")] = "i2s",
    seconds: Seconds = 60.0,
    keep: Keep = None,
) -> None:
    """Run SymSan, as a plug-in of AFL++ that makes no mutation of its own."""
    run = partial(run_symsan, mutator=mutator, budget=seconds, first_mode=mode)
    add_marks(marks, builds, targets, Peer("SymSan", version, mode, run), keep)


class Peer(NamedTuple):
    name: str
    version: str
    setting: str
    run: Callable[[Bench, Path], Result]


def add_marks(file: Path, builds: str, targets: list[str], peer: Peer, keep: Path | None) -> None:
    binaries = [peer_binary(builds, name) for name in targets]
    for bench, binary in zip(benches(targets), binaries, strict=True):
        result = peer.run(bench, binary)
        mark = Mark(
            target=bench.target.name,
            peer=peer.name,
            version=peer.version,
            setting=peer.setting,
            cpu_seconds=round(result.cpu_seconds, 1),
            kept=len(result.inputs),
            total_edges=bench.total_edges,
            seed_edges=bench.seed_edges,
            edges=bench.edges(result.inputs),
        )
        print(mark, flush=True)
        append_mark(file, mark)
        if keep:
            shutil.rmtree(folder := keep / f"{mark.target}-{mark.peer}-{mark.setting}", ignore_errors=True)
            folder.mkdir(parents=True)
            for number, data in enumerate(result.inputs):
                (folder / f"{number:06d}").write_bytes(data)


def peer_binary(pattern: str, target: str) -> Path:
    if not (binary := Path(pattern.replace("{target}", target)).absolute()).is_file():
        raise SymfleetError(f"there is no {binary}. Build it, or choose other targets with --target.")
    return binary


if __name__ == "__main__":
    with explained():
        app()
