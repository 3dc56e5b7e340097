"""Runs the seeds on a build's four binaries, to show that they are one program and are instrumented."""

import hashlib
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from symfleet.build.log import Log, clean_environment
from symfleet.build.target import Target
from symfleet.compiler.llvm import llvm_tool
from symfleet.concolic.external import ExternalEngine
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.tracer import probe
from symfleet.coverage.executor import AflExecutor
from symfleet.errors import SymfleetError
from symfleet.program import Outcome, Program

RUN_SECONDS = 10.0


class Checked(msgspec.Struct, frozen=True, kw_only=True):
    """What a passed check saw."""

    format: int = 1
    seeds: int
    total_edges: int
    seed_edges: int
    faults: int


class _Run(NamedTuple):
    ending: str
    output: bytes
    errors: bytes

    @property
    def exited(self) -> bool:
        return self.ending.startswith("exits")

    @property
    def behaviour(self) -> str:
        """Standard error is no part of it, since messages name the binary."""
        printed = f"{len(self.output)} bytes ({hashlib.sha256(self.output).hexdigest()[:8]})"
        return f"{self.ending} after printing {printed}" if self.exited and self.output else self.ending


def check(target: Target, binaries: Mapping[str, Path], log: Log, *, external: bool = False) -> Checked:
    """`binaries` has one for each variant. With `external`, a real SymCC compiled the `symcc` variant."""
    with tempfile.TemporaryDirectory(prefix="symfleet-") as name:
        scratch = Path(name)
        (empty := scratch / "empty").mkdir()
        programs = {variant: target.program(binary, empty) for variant, binary in binaries.items()}
        seeds = _agreeing_seeds(target, programs, scratch, log)
        _check_profile(programs["coverage"], seeds[0], scratch)
        total_edges, seed_edges = _count_edges(programs["afl"], seeds, scratch)
        _count_edges(programs["cmplog"], seeds, scratch)
        _check_cmplog(binaries["cmplog"], binaries["afl"])
        (_check_external_engine if external else _check_engine)(programs["symcc"], seeds, scratch)
        proofs = sorted(target.proofs.iterdir()) if target.proofs else []
        for proof in proofs:
            _check_proof(proof, programs, scratch)
    return Checked(seeds=len(seeds), total_edges=total_edges, seed_edges=seed_edges, faults=len(proofs))


def _run(program: Program, file: Path, scratch: Path) -> _Run:
    # A program may change the file that it is given.
    (given := scratch / "input").write_bytes(data := file.read_bytes())
    # A real SymCC build solves unless it is told not to.
    settings = {"LLVM_PROFILE_FILE": str(scratch / "profile"), "SYMCC_NO_SYMBOLIC_INPUT": "1"}
    try:
        finished = subprocess.run(
            program.command(given),
            input=data if program.reads_stdin else b"",
            capture_output=True,
            cwd=program.folder,
            env={**clean_environment(), **program.environment, **settings},
            timeout=RUN_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return _Run(f"runs for over {RUN_SECONDS:g} s", b"", b"")
    status = finished.returncode
    ending = (
        f"exits with {status}" if status >= 0 else f"dies of signal {-status} ({signal.strsignal(-status)})"
    )
    return _Run(ending, finished.stdout, finished.stderr)


def _agreeing_seeds(target: Target, programs: Mapping[str, Program], scratch: Path, log: Log) -> list[Path]:
    """The seeds that run to their end. One that crashes or hangs every variant alike is only noted."""
    sound = []
    for seed in target.seed_files():
        runs = {variant: _run(program, seed, scratch) for variant, program in programs.items()}
        if len({run.behaviour for run in runs.values()}) > 1:
            accounts = "; ".join(f"{variant} {run.behaviour}" for variant, run in runs.items())
            raise SymfleetError(
                f"the variants of {target.name} disagree on {seed}: {accounts}. "
                "Look for undefined behaviour, and for output that depends on time or addresses."
            )
        if runs["afl"].exited:
            sound.append(seed)
        else:
            log.note(f"every variant {runs['afl'].ending} on {seed}")
    if not sound:
        raise SymfleetError(f"{target.seeds} has no seed on which {target.name} ends normally. Add one.")
    return sound


def _check_profile(program: Program, seed: Path, scratch: Path) -> None:
    (profile := scratch / "profile").write_bytes(b"")
    run = _run(program, seed, scratch)
    if not profile.stat().st_size:
        raise SymfleetError(
            f"{program.binary} wrote no coverage profile: it is not instrumented, or it ends without exit(). "
            f"On {seed.name} it {run.ending} and says: {run.errors.decode(errors='replace') or 'nothing'}"
        )


def _count_edges(program: Program, seeds: list[Path], scratch: Path) -> tuple[int, int]:
    covered: set[int] = set()
    with AflExecutor(program, scratch) as executor:
        for seed in seeds:
            if (outcome := executor.run(seed.read_bytes(), RUN_SECONDS)) is not Outcome.OK:
                raise SymfleetError(
                    f"{seed} gives {program.binary} a {outcome.value} only under AFL++'s fork server. "
                    "A harness must return, and leave no state behind for the next input."
                )
            covered.update(executor.counts.nonzero()[0].tolist())
        if not covered:
            raise SymfleetError(f"{program.binary} is not instrumented: the seeds cover no edge")
        return executor.total_edges, len(covered)


def _check_cmplog(cmplog: Path, plain: Path) -> None:
    # Every AFL++ binary holds CmpLog's hooks. Only the calls to them tell the two apart.
    def hooks(binary: Path) -> int:
        command = [str(llvm_tool("llvm-objdump")), "--disassemble", str(binary)]
        return subprocess.run(command, capture_output=True, check=True).stdout.count(b"<__cmplog_")

    if hooks(cmplog) <= hooks(plain):
        raise SymfleetError(f"{cmplog} is not instrumented for CmpLog: it logs no comparison")


def _check_engine(program: Program, seeds: list[Path], scratch: Path) -> None:
    for seed in seeds:
        if (probed := probe(program, seed.read_bytes(), scratch)).input_bytes:
            return
    raise SymfleetError(f"no input byte reaches the engine in {program.binary}: {probed.silence}")


def _check_external_engine(program: Program, seeds: list[Path], scratch: Path) -> None:
    with ExternalEngine(program, EngineSettings(timeout=RUN_SECONDS), scratch) as engine:
        for seed in seeds:
            if not (silence := engine.explore(seed.read_bytes()).silence):
                return
    raise SymfleetError(f"no input byte reaches the engine in {program.binary}: {silence}")


def _check_proof(proof: Path, programs: Mapping[str, Program], scratch: Path) -> None:
    for program in programs.values():
        run = _run(program, proof, scratch)
        if run.exited or f"symfleet-fault {proof.name}".encode() not in run.errors.splitlines():
            raise SymfleetError(f"{proof} does not reach its fault in {program.binary}, which {run.ending}")
