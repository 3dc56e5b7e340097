"""Compiling the engine's kernels once, before the clock starts, and never in all ranks at the same time."""

import fcntl
import logging
import subprocess
import sys
from pathlib import Path

from symfleet import concolic
from symfleet.cache import cache_entry
from symfleet.errors import SymfleetError

_log = logging.getLogger(__name__)


def warm_engine() -> None:
    """Costs a few milliseconds when warm, since it asks a mark in the cache and not Numba."""
    kernels = cache_entry("kernels", Path(concolic.__file__).parent.rglob("*.py"))
    mark = kernels / cache_entry("warm", [], sys.version, concolic.__file__).name
    if mark.exists():
        return
    kernels.mkdir(parents=True, exist_ok=True)
    with mark.with_suffix(".lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if mark.exists():
            return
        _log.warning("compiling the engine, which is needed only once")
        command = [sys.executable, "-P", "-m", "symfleet.concolic.warm"]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode:
            raise SymfleetError(f"the engine does not compile. Install symfleet again.\n{run.stderr.strip()}")
        mark.touch()
