"""The pass and the runtime in the user's cache. Each compiler call comes here, so it imports little."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from symfleet.cache import cache_entry
from symfleet.compiler.llvm import llvm_tool

PACKAGE = Path(__file__).parent.parent
NATIVE = PACKAGE / "native"
_COMMON_SOURCES = (
    "compiler/builders.py",
    "compiler/header.py",
    "concolic/layout.py",
    "concolic/operators.py",
    "native/pass/steps.h",
)


class NativeParts(NamedTuple):
    plugin: Path
    runtime: Path
    models: Path
    """The names of the library functions that the runtime has a model of, one a line."""

    @property
    def compile_flags(self) -> list[str]:
        return [
            f"-fpass-plugin={self.plugin}",
            f"-isystem{NATIVE / 'runtime' / 'include'}",
            # The pass follows vectors lane by lane, so making more of them only slows it.
            *("-fno-vectorize", "-fno-slp-vectorize"),
            # These two spend long on the many cold blocks that the pass adds, for no gain.
            *("-mllvm", "-grow-region-complexity-budget=200", "-mllvm", "-enable-misched=false"),
        ]

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "SYMFLEET_MODELS": str(self.models)}


def native_parts() -> NativeParts:
    plugin, runtime = _built("pass", "pass"), _built("runtime", "runtime", sys.prefix)
    return NativeParts(plugin / "pass.so", runtime / "runtime.o", runtime / "models.txt")


def cxx_streams(parts: NativeParts) -> Path:
    """The object that C++ programs also link."""
    return _built("streams", "runtime", str(parts)) / "streams.o"


def _built(part: str, folder: str, *more: str) -> Path:
    sources = [*(PACKAGE / name for name in _COMMON_SOURCES), *(NATIVE / folder).rglob("*.*")]
    clang = llvm_tool("clang")
    entry = cache_entry(part, sources, f"{clang} {clang.stat().st_mtime}", *more)
    if not entry.exists():
        from symfleet.compiler.builders import build_once, build_part

        build_once(entry, lambda folder: build_part(part, folder))
    return entry
