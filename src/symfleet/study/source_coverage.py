"""Line and branch coverage of a campaign, from the `coverage` variant and llvm-cov."""

import re
import subprocess
from pathlib import Path

import msgspec

from symfleet.build.log import Log
from symfleet.build.target import Target
from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError
from symfleet.program import INPUT_MARK, Program
from symfleet.study.inputs import SCRATCH, bench, counted_inputs, run_plainly

FORMAT = 1
_INPUTS_PER_PROCESS = 256


class SourceCoverage(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    lines: int
    total_lines: int
    branches: int
    total_branches: int


def write_profile(target: Target, binary: Path, out: Path, budget: float, profile: Path, log: Log) -> None:
    """Of the campaign's queue. A run that crashes or hangs writes no profile."""
    inputs = [data for _, data in counted_inputs(out, budget, ("queue",))]
    batch = _INPUTS_PER_PROCESS if target.harness and target.arguments == (INPUT_MARK,) else 1
    profile = profile.absolute()
    with bench(target, binary) as program:
        scratch = SCRATCH.resolve()
        for start in range(0, len(inputs), batch):
            # With %m, each process adds its counts to the one file.
            _run(program, inputs[start : start + batch], {"LLVM_PROFILE_FILE": f"{scratch}/%m.profraw"})
        if not (raw := list(scratch.glob("*.profraw"))):
            raise SymfleetError(f"{binary} wrote no profile. It must end by exit() or by leaving main.")
        log.run([llvm_tool("llvm-profdata"), "merge", "-sparse", *raw, "-o", profile], scratch)


def totals(target: Target, binary: Path, profile: Path) -> SourceCoverage:
    exported = msgspec.json.decode(_llvm_cov(target, binary, profile, "export", "-summary-only"))
    lines, branches = (exported["data"][0]["totals"][unit] for unit in ("lines", "branches"))
    return SourceCoverage(
        lines=lines["covered"],
        total_lines=lines["count"],
        branches=branches["covered"],
        total_branches=branches["count"],
    )


def write_html(target: Target, binary: Path, profile: Path, folder: Path, title: str) -> None:
    options = ("-format=html", "-show-branches=count", f"-output-dir={folder}", f"-project-title={title}")
    _llvm_cov(target, binary, profile, "show", *options)


def _run(program: Program, inputs: list[bytes], environment: dict[str, str]) -> None:
    ended = run_plainly(program, inputs, environment)
    if len(inputs) > 1 and (ended is None or ended.returncode != 0):
        _run(program, inputs[: len(inputs) // 2], environment)
        _run(program, inputs[len(inputs) // 2 :], environment)


def _llvm_cov(target: Target, binary: Path, profile: Path, action: str, *options: str) -> bytes:
    """Only the first package counts, so that two harnesses of one library can be compared."""
    ignored = [f"/packages/{re.escape(package.name)}/" for package in target.packages[1:]]
    if target.packages:
        ignored += [re.escape(f"/{file.parent.name}/{file.name}") + "$" for file in target.own_files]
    command = [llvm_tool("llvm-cov"), action, binary, f"-instr-profile={profile}", "-num-threads=1", *options]
    command += [f"-ignore-filename-regex={pattern}" for pattern in ignored]
    ended = subprocess.run(list(map(str, command)), capture_output=True)
    if ended.returncode:
        raise SymfleetError(f"llvm-cov failed on {binary}: {ended.stderr.decode(errors='replace').strip()}")
    return ended.stdout
