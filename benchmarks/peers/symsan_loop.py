"""Runs SymSan as its plug-in for AFL++, for a budget of CPU time."""

import itertools
import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import psutil
from bench import RUN_SECONDS, Bench, Result

from symfleet.build import afl
from symfleet.campaign.sweep import sweep
from symfleet.campaign.warden import MARK
from symfleet.errors import SymfleetError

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
