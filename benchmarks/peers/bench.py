"""What the peers and symfleet share: a target, its seeds, and the count of edges by replay."""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from symfleet.build.target import Target, load_target
from symfleet.coverage.executor import AflExecutor

LIBRARIES = ["png", "xml", "libarchive", "sqlite", "pcre2", "freetype"]
RUN_SECONDS = 1.0

Targets = Annotated[list[str], typer.Option("--target", "-t")]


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
