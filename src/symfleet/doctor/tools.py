"""The compiler, the build tools, AFL++ and MPI. Each is run, where being there proves too little."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from symfleet.build import afl
from symfleet.build.log import clean_environment
from symfleet.build.variants import Variant
from symfleet.campaign.afl_mix import find_afl_fuzz
from symfleet.campaign.mpirun import RANK_ENVIRONMENT, find_mpirun
from symfleet.compiler.llvm import LLVM_VERSION, llvm_tool
from symfleet.concolic.tracer import probe
from symfleet.doctor.problem import Problem, lacking
from symfleet.errors import SymfleetError
from symfleet.program import Program

_LLVM_PACKAGES = "clang-N llvm-N llvm-N-dev libclang-rt-N-dev".replace("N", str(LLVM_VERSION))
_LLVM_TOOLS = ("clang", "clang++", "llvm-cov", "llvm-nm", "llvm-objdump", "llvm-profdata", "llvm-symbolizer")
_PROGRAMS = ("autoconf", "automake", "bzip2", "cmake", "make", "patch", "tar", "unzip")
_PACKAGE_OF = {"ar": "binutils", "libtoolize": "libtool", "tclsh": "tcl", "xz": "xz-utils"} | {
    name: name for name in _PROGRAMS
}
_OLDEST_AFL = (4, 20)
_GET_AFL = f"symfleet build SOURCE, or in a study folder: symfleet run {afl.FOLDER}/afl-fuzz"
_BRANCHING = "#include <stdio.h>\nint main(void) { if (getchar() == 'x') puts(\"x\"); }"
# Only one rank prints, since mpirun interleaves the output of several.
_RANK = "from mpi4py.MPI import COMM_WORLD as world; n = world.allreduce(1); world.rank or print('ranks', n)"
_MPI_SECONDS = 60


def llvm() -> str:
    try:
        for name in _LLVM_TOOLS:
            llvm_tool(name)
    except SymfleetError:
        raise lacking(f"{name} of LLVM {LLVM_VERSION}", _LLVM_PACKAGES) from None
    config, clang = llvm_tool("llvm-config"), llvm_tool("clang")
    if not (version := _output(config, "--version")).startswith(f"{LLVM_VERSION}."):
        raise Problem(
            f"{config} is of LLVM {version}, and symfleet needs {LLVM_VERSION}",
            f"export LLVM_CONFIG=llvm-config-{LLVM_VERSION}",
        )
    if not Path(_output(config, "--includedir"), "llvm/Passes/PassPlugin.h").exists():
        raise lacking("LLVM's headers", _LLVM_PACKAGES)
    if not any(Path(_output(clang, "-print-resource-dir")).rglob("libclang_rt.profile*")):
        raise lacking("clang's runtime libraries", _LLVM_PACKAGES)
    for header, package in (("iostream", "g++"), ("zlib.h", "zlib1g-dev")):
        if _run(clang, "-E", "-x", "c++", "-include", header, os.devnull).returncode:
            raise lacking(f"<{header}>", package)
    return f"{version} in {clang.parent}"


def engine() -> str:
    """The first call builds the pass and the runtime."""
    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        source, binary = Path(scratch, "branching.c"), Path(scratch, "branching")
        source.write_text(_BRANCHING)
        compiled = _run(Variant("symcc", afl.Afl()).compiler(cxx=False), source, "-o", binary)
        if compiled.returncode:
            raise Problem(compiled.stdout.strip(), "mend what is said above, or install symfleet again")
        if silence := probe(Program(binary), b"a", Path(scratch)).silence:
            raise Problem(silence, "install symfleet again")
    return "symfleet-cc builds a program whose input reaches the engine"


def build_tools() -> str:
    search = clean_environment().get("PATH")
    if missing := [name for name in sorted(_PACKAGE_OF) if not shutil.which(name, path=search)]:
        raise lacking(", ".join(missing), " ".join(_PACKAGE_OF[name] for name in missing))
    return ", ".join(sorted(_PACKAGE_OF))


def afl_fuzz() -> str:
    try:
        fuzzer = find_afl_fuzz(None)
    except SymfleetError:
        raise Problem("it is not built yet. A study builds it by itself", _GET_AFL, fatal=False) from None
    version = re.search(r"\+\+(\d+)\.(\d+)\w*", _output(fuzzer, "--version"))
    if not version or (int(version[1]), int(version[2])) < _OLDEST_AFL:
        raise Problem(f"{fuzzer} is older than AFL++ {'.'.join(map(str, _OLDEST_AFL))}", _GET_AFL)
    return f"{version[0].lstrip('+')} in {fuzzer.parent}"


def mpi() -> str:
    try:
        mpirun = find_mpirun()
    except SymfleetError:
        raise lacking("mpirun", "openmpi-bin") from None
    command = [mpirun, "-n", "2", sys.executable, "-P", "-c", _RANK]
    try:
        said = _run(*command, environment=RANK_ENVIRONMENT, seconds=_MPI_SECONDS).stdout
    except subprocess.TimeoutExpired:
        said = f"no answer within {_MPI_SECONDS} s"
    if "ranks 2" not in said:
        raise Problem(
            f"{mpirun} does not start two ranks of mpi4py that know of each other:\n{said.strip()}",
            "export MPI4PY_LIBMPI=/path/to/libmpi.so, naming the library of that mpirun",
        )
    return f"{_output(mpirun, '--version').splitlines()[0]} starts two ranks"


def _run(
    *command: str | Path, environment: dict[str, str] | None = None, seconds: float | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env=clean_environment() | (environment or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=seconds,
    )


def _output(*command: str | Path) -> str:
    return _run(*command).stdout.strip()
