"""Builds the pass and the runtime on first use."""

import fcntl
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from symfleet.compiler.header import header_text
from symfleet.compiler.llvm import llvm_tool
from symfleet.compiler.native import NATIVE, native_parts
from symfleet.errors import SymfleetError

MODEL_PREFIX = "__symfleet_model_"


def build_once(entry: Path, build: Callable[[Path], object]) -> None:
    """A parallel make starts many compilers at once. One builds while the others wait."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with entry.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if entry.exists():
            return
        with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
            staged = Path(scratch, "entry")
            staged.mkdir()
            build(staged)
            staged.rename(entry)


def build_part(part: str, folder: Path) -> None:
    (folder / "layout.h").write_text(header_text())
    {"pass": _build_pass, "runtime": _build_runtime, "streams": _build_streams}[part](folder)


def run_tool(tool: str, *arguments: str | Path, environment: dict[str, str] | None = None) -> str:
    command = [llvm_tool(tool), *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SymfleetError(f"cannot build symfleet's native parts: {tool} failed\n{done.stderr}")
    return done.stdout


def _build_pass(folder: Path) -> None:
    flags = shlex.split(run_tool("llvm-config", "--cxxflags"))
    source = NATIVE / "pass" / "plugin.cpp"
    run_tool("clang++", *flags, "-O1", "-fPIC", "-shared", f"-I{folder}", source, "-o", folder / "pass.so")


def _build_runtime(folder: Path) -> None:
    runtime = folder / "runtime.o"
    python = ",".join(map(str, os.fsencode(sys.executable)))
    run_tool(
        "clang++",
        *("-std=c++20", "-O2", "-fPIE", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"),
        *("-ffp-contract=off", "-fno-math-errno", "-funsigned-char", "-U_FORTIFY_SOURCE", "-Wall"),
        f"-DPYTHON_PATH_BYTES={python}",
        f"-I{folder}",
        *("-c", NATIVE / "runtime" / "runtime.cpp", "-o", runtime),
    )
    symbols = run_tool("llvm-nm", "--defined-only", "--extern-only", "--just-symbol-name", runtime).split()
    models = [name.removeprefix(MODEL_PREFIX) for name in symbols if name.startswith(MODEL_PREFIX)]
    (folder / "models.txt").write_text("\n".join(models))


def _build_streams(folder: Path) -> None:
    parts, source = native_parts(), NATIVE / "runtime" / "cxx" / "streams.cpp"
    flags = ("-std=c++17", "-O2", "-fPIE", "-fno-strict-aliasing", *parts.compile_flags)
    run_tool("clang++", *flags, "-c", source, "-o", folder / "streams.o", environment=parts.environment)
