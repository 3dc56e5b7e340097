"""Groups crashes by how they end and by their innermost frames."""

import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from symfleet.build.digest import file_sha256
from symfleet.campaign.finds import Find
from symfleet.crashes.frames import Frame, own_frames
from symfleet.crashes.rerun import NO_CRASH, Rerunner
from symfleet.program import Program

_OVERFLOW = "stack-overflow"


class Group(msgspec.Struct, frozen=True, kw_only=True):
    kind: str
    stack: tuple[Frame, ...]
    first_seconds: float
    first_source: str
    inputs: list[str]
    """Each content once, the smallest first."""
    command: str
    """For a shell. It runs the smallest input."""


def group_crashes(crashes: Sequence[Find], program: Program, depth: int) -> list[Group]:
    """In the order of `crashes`, with the inputs that no longer crash last."""
    distinct: dict[str, Find] = {}
    for crash in crashes:
        distinct.setdefault(file_sha256(crash.path), crash)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        endings = list(pool.map(Rerunner(program).run, (crash.path for crash in distinct.values())))
    frames = own_frames(address for ending in endings for address in ending.stack)

    members = defaultdict(list)
    for crash, (kind, addresses) in zip(distinct.values(), endings, strict=True):
        stack = [frame for address in addresses for frame in frames[address]]
        members[kind, tuple(_recursion(stack) if kind == _OVERFLOW else stack)[:depth]].append(crash)
    groups = [_group(kind, stack, found, program) for (kind, stack), found in members.items()]
    return sorted(groups, key=lambda group: group.kind == NO_CRASH)


def reproducer(program: Program, file: Path) -> str:
    variables = [f"{name}={value}" for name, value in program.environment.items()]
    command = shlex.join([*(["env", *variables] if variables else []), *program.command(file.absolute())])
    if program.reads_stdin:
        command += f" < {shlex.quote(str(file.absolute()))}"
    if program.folder and program.folder != Path.cwd():
        return f"(cd {shlex.quote(str(program.folder))} && {command})"
    return command


def _recursion(stack: list[Frame]) -> list[Frame]:
    """Where in its cycle a recursion runs out of stack is chance, so the cycle itself names the fault."""
    return sorted(frame for frame, count in Counter(stack).items() if count > 1) or stack


def _group(kind: str, stack: tuple[Frame, ...], found: list[Find], program: Program) -> Group:
    files = sorted((crash.path for crash in found), key=lambda file: file.stat().st_size)
    return Group(
        kind=kind,
        stack=stack,
        first_seconds=found[0].seconds,
        first_source=found[0].source,
        inputs=[str(file) for file in files],
        command=reproducer(program, files[0]),
    )
