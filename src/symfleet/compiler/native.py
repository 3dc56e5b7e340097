"""Builds the pass and the runtime on first use."""

import fcntl
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from symfleet.cache import cache_entry
from symfleet.compiler.header import header_text
from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError

NATIVE = Path(__file__).parent.parent / "native"
MODEL_PREFIX = "__symfleet_model_"


@dataclass(frozen=True)
class NativeParts:
    plugin: Path
    runtime: Path
    models: Path
    """The names of the library functions that the runtime has a model of, one a line."""

    @property
    def compile_flags(self) -> list[str]:
        return [
            f"-fpass-plugin={self.plugin}",
            # The pass follows vectors lane by lane, so making more of them only slows it.
            "-fno-vectorize",
            "-fno-slp-vectorize",
            f"-isystem{NATIVE / 'runtime' / 'include'}",
        ]

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "SYMFLEET_MODELS": str(self.models)}


def native_parts() -> NativeParts:
    plugin = _built("pass", _build_pass)
    runtime = _built("runtime", _build_runtime, sys.executable)
    return NativeParts(plugin / "pass.so", runtime / "runtime.o", runtime / "models.txt")


def _built(part: str, build: Callable[[Path], None], *more: str) -> Path:
    sources = [Path(__file__), NATIVE / "pass" / "steps.h", *(NATIVE / part).rglob("*.*")]
    clang = llvm_tool("clang")
    entry = cache_entry(part, sources, header_text(), f"{clang} {clang.stat().st_mtime}", *more)
    if entry.exists():
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    # A parallel make starts many compilers at once. One builds while the others wait.
    with entry.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.exists():
            with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
                staged = Path(scratch, part)
                staged.mkdir()
                (staged / "layout.h").write_text(header_text())
                build(staged)
                staged.rename(entry)
    return entry


def _run(tool: str, *arguments: str | Path) -> str:
    done = subprocess.run([llvm_tool(tool), *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SymfleetError(f"cannot build symfleet's native parts: {tool} failed\n{done.stderr}")
    return done.stdout


def _build_pass(folder: Path) -> None:
    flags = shlex.split(_run("llvm-config", "--cxxflags"))
    source = NATIVE / "pass" / "plugin.cpp"
    _run("clang++", *flags, "-O1", "-fPIC", "-shared", f"-I{folder}", source, "-o", folder / "pass.so")


def _build_runtime(folder: Path) -> None:
    runtime = folder / "runtime.o"
    python = ",".join(map(str, os.fsencode(sys.executable)))
    _run(
        "clang++",
        *("-std=c++20", "-O2", "-fPIE", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"),
        *("-ffp-contract=off", "-fno-math-errno", "-funsigned-char", "-U_FORTIFY_SOURCE", "-Wall"),
        f"-DPYTHON_PATH_BYTES={python}",
        f"-I{folder}",
        *("-c", NATIVE / "runtime" / "runtime.cpp", "-o", runtime),
    )
    symbols = _run("llvm-nm", "--defined-only", "--extern-only", "--just-symbol-name", runtime).split()
    models = [name.removeprefix(MODEL_PREFIX) for name in symbols if name.startswith(MODEL_PREFIX)]
    (folder / "models.txt").write_text("\n".join(models))
