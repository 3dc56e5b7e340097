"""The AFL++ in use: the pinned release, or the user's own."""

import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from symfleet.build.digest import RESULTS, digest_of, files_digest
from symfleet.build.log import Log
from symfleet.build.recipe import Download, Pin
from symfleet.build.sources import fetched_archive, unpack
from symfleet.cache import cache_entry
from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError

VERSION = "4.21c"
_SHA256 = "11f7c77d37cff6e7f65ac7cc55bab7901e0c6208e845a38764394d04ed567b30"
PIN = Pin(
    upstream=Download(
        f"https://github.com/AFLplusplus/AFLplusplus/archive/refs/tags/v{VERSION}.tar.gz", _SHA256
    ),
    debian=Download(f"pool/main/a/aflplusplus/aflplusplus_{VERSION}.orig.tar.gz", _SHA256),
)
FOLDER = RESULTS / "tools" / "afl"
PROGRAMS = ("afl-fuzz", "afl-showmap", "afl-clang-fast", "afl-clang-fast++")

_FUZZER_GOALS = ("afl-fuzz", "afl-showmap")
# The default instrumentation, CmpLog and laf-intel. The LTO and gcc modes would double the build's time.
_COMPILER_GOALS = (
    "afl-cc",
    "afl-compiler-rt.o",
    "SanitizerCoveragePCGUARD.so",
    "cmplog-instructions-pass.so",
    "cmplog-routines-pass.so",
    "cmplog-switches-pass.so",
    "compare-transform-pass.so",
    "split-compares-pass.so",
    "split-switches-pass.so",
)
_KEPT = (*_FUZZER_GOALS, *_COMPILER_GOALS, "afl-clang-fast", "afl-clang-fast++", "dynamic_list.txt")


@dataclass(frozen=True)
class Afl:
    own: Path | None = None
    """The folder of the user's own programs, or None for the pinned release."""

    @classmethod
    def from_setting(cls, folder: str | None) -> "Afl":
        if not folder:
            return cls()
        own = Path(folder).expanduser().resolve()
        if own == FOLDER.resolve():
            raise SymfleetError(f"`afl` names {FOLDER}, which the workflow fills itself. Remove the setting.")
        if missing := [name for name in PROGRAMS if not (own / name).is_file()]:
            raise SymfleetError(
                f"`afl` must name a folder of AFL++'s programs, but {own} has no {missing[0]}"
            )
        return cls(own)

    @cached_property
    def digest(self) -> str:
        if self.own:
            return files_digest(self.own / name for name in PROGRAMS)
        return digest_of(_SHA256)

    def program(self, name: str) -> Path:
        # The compiler looks for its passes beside the path that it was called by, so not through a link.
        return (self.own or FOLDER).absolute() / name


def link_own(own: Path, folder: Path) -> None:
    for name in PROGRAMS:
        (folder / name).symlink_to(own / name)


def build_pinned(fetched: Path, folder: Path, jobs: int, log: Log) -> None:
    """It is compiled once for a user and an LLVM, however many study folders there are."""
    clang = llvm_tool("clang")
    built = cache_entry("afl", [Path(__file__)], f"{clang} {clang.stat().st_mtime}")
    if not built.exists():
        _compile(fetched, built, jobs, log)
    for name in _KEPT:
        (folder / name).unlink(missing_ok=True)
        shutil.copy(built / name, folder / name, follow_symlinks=False)


def _compile(fetched: Path, built: Path, jobs: int, log: Log) -> None:
    built.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="symfleet-") as scratch,
        tempfile.TemporaryDirectory(dir=built.parent) as beside,
    ):
        tree, staged = Path(scratch, "afl"), Path(beside, "afl")
        unpack(fetched_archive(fetched), tree, log)
        make = ["make", f"-j{jobs}", f"LLVM_CONFIG={llvm_tool('llvm-config')}"]
        log.run([*make, f"CC={llvm_tool('clang')}", "NO_PYTHON=1", *_FUZZER_GOALS], tree)
        # CXXFLAGS reach only the compiler's passes, which take longer to optimise than they ever run.
        log.run([*make, "-f", "GNUmakefile.llvm", "CPPFLAGS=-g0", "CXXFLAGS=-O0", *_COMPILER_GOALS], tree)
        staged.mkdir()
        for name in _KEPT:
            shutil.copy(tree / name, staged / name, follow_symlinks=False)
        # Another study may have finished the same build meanwhile.
        if not built.exists():
            staged.rename(built)
