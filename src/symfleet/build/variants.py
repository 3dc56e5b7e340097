"""The ways in which a target is compiled."""

import functools
import re
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from symfleet.build.afl import Afl
from symfleet.build.digest import content_digest, digest_of, source_files
from symfleet.build.symcc import Symcc
from symfleet.compiler.header import header_text
from symfleet.compiler.llvm import LLVM_VERSION, llvm_tool
from symfleet.compiler.native import NATIVE, PACKAGE
from symfleet.errors import SymfleetError

VARIANTS = ("symcc", "afl", "cmplog", "coverage")
ALL_VARIANTS = (*VARIANTS, "laf")
"""`laf` splits comparisons into bytes. It is built only when asked for, and is not checked."""
PLAIN = "plain"
"""The compiler without instrumentation, which configures a tree for all variants."""
UNINSTRUMENTED = "native"
"""What benchmarks measure instrumentation against."""

DRIVER_FOLDER = NATIVE / "driver"
# Macros define the models. This is the use of one, up to the parameters of the function that it names.
_MODEL_HEAD = re.compile(r"\b[A-Z_]{2,}\([^()]*")

# afl-clang-fast defines this macro by itself. Libraries act on it, so every variant must see it.
_COMMON_FLAGS = ("-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION=1", "-Qunused-arguments")
_FUZZING_FLAGS = ("-O2", "-gline-tables-only")
_FLAGS = {
    PLAIN: (),
    UNINSTRUMENTED: _FUZZING_FLAGS,
    "symcc": _FUZZING_FLAGS,
    "afl": _FUZZING_FLAGS,
    "cmplog": _FUZZING_FLAGS,
    "laf": _FUZZING_FLAGS,
    "coverage": ("-O0", "-g0", "-fprofile-instr-generate", "-fcoverage-mapping"),
}
# AFL_DONT_OPTIMIZE only keeps the wrapper from adding flags to the ones above.
_AFL_SETTINGS = {"AFL_QUIET": "1", "AFL_DONT_OPTIMIZE": "1"}
_SETTINGS = {
    "afl": _AFL_SETTINGS,
    "cmplog": {**_AFL_SETTINGS, "AFL_LLVM_CMPLOG": "1"},
    "laf": {**_AFL_SETTINGS, "AFL_LLVM_LAF_ALL": "1"},
}


@dataclass(frozen=True)
class Variant:
    name: str
    afl: Afl
    symcc: Symcc | None = None
    """Takes the place of symfleet-cc."""

    @property
    def uses_afl(self) -> bool:
        return self.name in _SETTINGS

    @property
    def flags(self) -> tuple[str, ...]:
        return (*_COMMON_FLAGS, *_FLAGS[self.name])

    @property
    def environment(self) -> dict[str, str]:
        return _SETTINGS.get(self.name, {})

    def compiler(self, cxx: bool) -> Path:
        if self.uses_afl:
            return self.afl.program("afl-clang-fast++" if cxx else "afl-clang-fast")
        if self.name == "symcc" and self.symcc:
            return self.symcc.compiler(cxx)
        if self.name == "symcc":
            return Path(sysconfig.get_path("scripts"), "symfleet-c++" if cxx else "symfleet-cc")
        return llvm_tool("clang++" if cxx else "clang")

    @functools.cached_property
    def _engine(self) -> "EngineDigests":
        """Kept, so that it travels with the plan. A job that took it anew might look for another tree."""
        return EngineDigests(self.symcc.digest, self.symcc.digest) if self.symcc else engine_digests()

    @property
    def compile_digest(self) -> str:
        """Of all that shapes an object file, apart from its source."""
        afl = self.afl.digest if self.uses_afl else None
        engine = self._engine.compiling if self.name == "symcc" else None
        return digest_of(self.name, self.flags, self.environment, afl, engine)

    @property
    def link_digest(self) -> str:
        """Of all that shapes a binary, apart from its objects."""
        runtime = self._engine.linking if self.name == "symcc" else None
        return digest_of(self.compile_digest, content_digest(DRIVER_FOLDER), runtime)

    def confirm_unchanged(self) -> None:
        """Call after compiling: objects from a newer pass must not be kept under the older one's digest."""
        if self.name == "symcc" and replace(self).compile_digest != self.compile_digest:
            raise SymfleetError("the engine's pass changed during the build. Run the same command again.")


class EngineDigests(NamedTuple):
    compiling: str
    linking: str


@functools.cache
def engine_digests() -> EngineDigests:
    """The pass sends calls to the runtime's models, so it depends on their names but not on their bodies."""
    runtime = NATIVE / "runtime"
    models = {
        head for file in source_files(runtime / "models") for head in _MODEL_HEAD.findall(file.read_text())
    }
    flags = (PACKAGE / "compiler" / name for name in ("builders.py", "native.py", "wrapper.py"))
    sources = [content_digest(path) for path in (NATIVE / "pass", runtime / "include", *flags)]
    compiling = digest_of(LLVM_VERSION, sources, header_text(), sorted(models))
    return EngineDigests(compiling, content_digest(runtime))
