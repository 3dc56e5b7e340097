"""What a campaign ran on, and with which versions."""

import importlib.metadata
import platform
import re
import subprocess
from pathlib import Path

import psutil

from symfleet.analysis.manifest import Machine
from symfleet.build.digest import digest_of
from symfleet.build.plan import Build
from symfleet.compiler.llvm import llvm_tool

_PACKAGES = ("symfleet", "bitwuzla", "z3-solver", "numba", "mpi4py")


def this_machine() -> Machine:
    model = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return Machine(
        processor=model[1] if model else platform.machine(),
        threads=psutil.cpu_count() or 0,
        cores=psutil.cpu_count(logical=False) or 0,
        memory_gib=round(psutil.virtual_memory().total / 2**30),
        system=platform.platform(),
    )


def hardware_id(machine: Machine) -> str:
    """Equal for like nodes of a cluster. The letters keep a spreadsheet from taking it for a number."""
    return f"hw-{digest_of(machine.processor, machine.threads, machine.cores)[:8]}"


def versions(build: Build) -> dict[str, str]:
    found = {name: importlib.metadata.version(name) for name in _PACKAGES}
    found["Python"] = platform.python_version()
    programs = {"AFL++": build.afl.program("afl-fuzz"), "clang": llvm_tool("clang"), "MPI": Path("mpirun")}
    for name, program in programs.items():
        printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        found[name] = printed.partition("\n")[0] or "unknown"
    return found
