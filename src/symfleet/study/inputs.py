"""The inputs of a campaign that count, and how to run one outside a fuzzer."""

import hashlib
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from symfleet.build.log import clean_environment
from symfleet.campaign.finds import Find, finds
from symfleet.program import Program

RUN_SECONDS = 5.0
"""Far more than a fuzzer allows, so that a busy machine changes no measurement."""


def counted_inputs(out: Path, budget: float, kinds: Collection[str]) -> Iterator[tuple[Find, bytes]]:
    """Each distinct input that was found within the budget, at its first time."""
    seen = set()
    for find in finds(out):
        if find.seconds <= budget and find.kind in kinds:
            data = find.path.read_bytes()
            if (digest := hashlib.sha256(data).digest()) not in seen:
                seen.add(digest)
                yield find, data


def run_plainly(
    program: Program, files: Sequence[Path], environment: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes] | None:
    """Keep its standard error, or return None if it hangs. Only a harness takes more than one file."""
    first, *others = (file.absolute() for file in files)
    with first.open("rb") as stream:
        try:
            return subprocess.run(
                [*program.command(first), *others],
                stdin=stream if program.reads_stdin else subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=program.folder,
                env={**clean_environment(), **program.environment, **environment},
                timeout=RUN_SECONDS * (2 if others else 1),
            )
        except subprocess.TimeoutExpired:
            return None
