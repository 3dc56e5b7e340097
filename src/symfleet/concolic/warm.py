"""Compiles the kernels once, never in many ranks at a time. Importing this does not import Numba."""

import fcntl
import subprocess
import sys
from pathlib import Path

from symfleet.cache import cache_entry
from symfleet.errors import SymfleetError

_SOURCES = sorted(Path(__file__).parent.rglob("*.py"))
# Numba notices a change to a kernel's own file, but not to the files of the kernels that it calls.
KERNEL_CACHE = cache_entry("kernels", _SOURCES, __file__, sys.prefix, sys.version)


def warm_engine() -> None:
    """Costs a few milliseconds when the cache is warm."""
    mark = KERNEL_CACHE / "warm"
    if mark.exists():
        return
    KERNEL_CACHE.mkdir(parents=True, exist_ok=True)
    with mark.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if mark.exists():
            return
        print("symfleet: compiling the solver, which is needed only once", file=sys.stderr)
        command = [sys.executable, "-P", "-m", "symfleet.concolic.precompile"]
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if run.returncode:
            raise SymfleetError(f"the solver does not compile. Install symfleet again.\n{run.stderr.strip()}")
        mark.touch()


if __name__ == "__main__":
    warm_engine()
