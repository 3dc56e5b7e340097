"""The four ways in which a target is compiled."""

import functools
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from symfleet.build.afl import Afl
from symfleet.build.digest import content_digest, digest_of
from symfleet.compiler.llvm import llvm_tool

VARIANTS = ("symcc", "afl", "cmplog", "coverage")
PLAIN = "plain"
"""The compiler without instrumentation, which configures a tree for all variants."""

_PACKAGE = Path(__file__).parents[1]
DRIVER_FOLDER = _PACKAGE / "native" / "driver"
_PASS_SOURCES = (_PACKAGE / "native" / "pass", _PACKAGE / "compiler")
_RUNTIME_SOURCES = (_PACKAGE / "native" / "runtime",)

# afl-clang-fast defines this macro by itself. Libraries act on it, so every variant must see it.
_COMMON_FLAGS = ("-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION=1", "-Qunused-arguments")
_FUZZING_FLAGS = ("-O2", "-gline-tables-only")
_FLAGS = {
    PLAIN: (),
    "symcc": _FUZZING_FLAGS,
    "afl": _FUZZING_FLAGS,
    "cmplog": _FUZZING_FLAGS,
    "coverage": ("-O0", "-g0", "-fprofile-instr-generate", "-fcoverage-mapping"),
}
# AFL_DONT_OPTIMIZE only keeps the wrapper from adding flags to the ones above.
_AFL_SETTINGS = {"AFL_QUIET": "1", "AFL_DONT_OPTIMIZE": "1"}
_SETTINGS = {"afl": _AFL_SETTINGS, "cmplog": {**_AFL_SETTINGS, "AFL_LLVM_CMPLOG": "1"}}


@dataclass(frozen=True)
class Variant:
    name: str
    afl: Afl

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
        if self.name == "symcc":
            return Path(sysconfig.get_path("scripts"), "symfleet-c++" if cxx else "symfleet-cc")
        return llvm_tool("clang++" if cxx else "clang")

    @property
    def compile_digest(self) -> str:
        """Of all that shapes an object file, apart from its source."""
        afl = self.afl.digest if self.uses_afl else None
        engine = _sources_digest(_PASS_SOURCES) if self.name == "symcc" else None
        return digest_of(self.name, self.flags, self.environment, afl, engine)

    @property
    def link_digest(self) -> str:
        """Of all that shapes a binary, apart from its objects."""
        runtime = _RUNTIME_SOURCES if self.name == "symcc" else ()
        return digest_of(self.compile_digest, _sources_digest((DRIVER_FOLDER, *runtime)))


@functools.cache
def _sources_digest(paths: tuple[Path, ...]) -> str:
    return digest_of([content_digest(path) for path in paths])
