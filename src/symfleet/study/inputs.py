"""The inputs of a campaign that count, and the place in which they are run again."""

import contextlib
import hashlib
import heapq
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from symfleet.build.log import clean_environment
from symfleet.build.target import Target
from symfleet.campaign.finds import Find, finds
from symfleet.corpus.records import SEED_SOURCE
from symfleet.program import Program
from symfleet.study.parts import part_folders

RUN_SECONDS = 5.0
"""Far more than a fuzzer allows, so that a busy machine changes no measurement."""
SCRATCH = Path("/proc/self/cwd/..")
"""Spelt the same in every replay: a program that quotes its input's path has edges that depend on it."""


def counted_inputs(out: Path, budget: float, kinds: Collection[str]) -> Iterator[tuple[Find, bytes]]:
    """Each distinct input that was found within the budget, at its first time."""
    seen = set()
    for find in heapq.merge(*map(finds, part_folders(out)), key=_seeds_first):
        if find.seconds <= budget and find.kind in kinds:
            data = find.path.read_bytes()
            if (digest := hashlib.sha256(data).digest()) not in seen:
                seen.add(digest)
                yield find, data


def _seeds_first(find: Find) -> tuple[float, bool]:
    return find.seconds, find.source != SEED_SOURCE


@contextlib.contextmanager
def bench(target: Target, binary: Path) -> Iterator[Program]:
    """Moves this process into the program's empty working folder, from which SCRATCH is a new folder."""
    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        (working_folder := Path(scratch, "work")).mkdir()
        program = target.program(binary, working_folder)
        with contextlib.chdir(working_folder):
            yield program


def run_plainly(
    program: Program, inputs: Sequence[bytes], environment: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes] | None:
    """On a bench, outside a fuzzer. None is a hang. Only a harness takes more than one input."""
    files = [SCRATCH / f"input{index}" for index in range(len(inputs))]
    for file, data in zip(files, inputs, strict=True):
        file.write_bytes(data)
    with files[0].open("rb") as stream:
        try:
            return subprocess.run(
                [*program.command(files[0]), *files[1:]],
                stdin=stream if program.reads_stdin else subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={**clean_environment(), **program.environment, **environment},
                timeout=RUN_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return None
