"""A scratch place in which a package's own build system runs with a variant's compiler.

Build systems break on spaces and quotes in paths, so they run under the temporary folder and the tree moves
afterwards. They see one compiler name in every variant, which lets one configured tree serve them all.
"""

import contextlib
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from symfleet.build.log import Log, clean_environment
from symfleet.build.recipe import Package
from symfleet.build.variants import Variant
from symfleet.errors import SymfleetError

COMPILERS = {"CC": "variant-cc", "CXX": "variant-c++"}
_RECORD_FILE = ".symfleet-workshop.json"
_SHIM = """#!/bin/sh
: >{root}/called
case " $* " in
*" -c "* | *" -E "*) ;;
*) printf '%s\\0' {variable} "$(pwd -P)" "$@" >"$(mktemp {root}/links/XXXXXX)" ;;
esac
exec {compiler} "$@" {flags}
"""


class LinkCommand(msgspec.Struct, frozen=True):
    """How the build system linked a program, without `-o`. Running it again relinks and compiles nothing."""

    cxx: bool
    folder: str
    arguments: list[str]


class _Record(msgspec.Struct, kw_only=True):
    """What a tree remembers of the workshop that it came from."""

    format: int = 1
    root: str
    links: dict[str, LinkCommand] = {}


@dataclass(frozen=True)
class Workshop:
    root: Path
    environment: dict[str, str]
    log: Log

    @property
    def tree(self) -> Path:
        return self.root / "tree"

    @property
    def compiler_was_called(self) -> bool:
        return (self.root / "called").exists()

    def run(self, command: Sequence[str | Path]) -> None:
        self.log.run(command, self.tree, self.environment)

    def take_copy(self, base: Path) -> None:
        """Continue from another workshop's tree, in whose generated files that workshop's path stands."""
        old, new = os.fsencode(_read_record(base).root), os.fsencode(self.root)

        def copy(source: str, destination: str) -> None:
            data = Path(source).read_bytes()
            Path(destination).write_bytes(data if b"\0" in data else data.replace(old, new))
            shutil.copystat(source, destination)

        shutil.copytree(base, self.tree, symlinks=True, copy_function=copy)


@contextlib.contextmanager
def workshop(package: Package, variant: Variant, home: Path, log: Log) -> Iterator[Workshop]:
    """The caller makes the tree and works in it. If all goes well, it moves to `home`."""
    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        root = Path(scratch).resolve()
        path = f"{root / 'tools'}{os.pathsep}{clean_environment()['PATH']}"
        shop = Workshop(root, {**package.environment, **variant.environment, **COMPILERS, "PATH": path}, log)
        renamings = [f"-f{kind}-prefix-map={shop.tree}={home.absolute()}" for kind in ("debug", "coverage")]
        _write_shims(root, variant, [*package.flags, *renamings, f"-fmacro-prefix-map={shop.tree}=."])
        yield shop
        _write_record(shop)
        _make_symlinks_relative(shop.tree)
        home.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(shop.tree, home)


def link_command(tree: Path, program: str) -> LinkCommand:
    record = _read_record(tree)
    if not (command := record.links.get(os.path.normpath(program))):
        linked = ", ".join(sorted(record.links)) or "nothing"
        raise SymfleetError(f"`program` is {program}, but `make` linked {linked} in {tree}")
    arguments = [word.replace(f"{record.root}/tree", str(tree.absolute())) for word in command.arguments]
    return LinkCommand(command.cxx, command.folder, arguments)


def _write_shims(root: Path, variant: Variant, flags: list[str]) -> None:
    for folder in ("tools", "links"):
        (root / folder).mkdir()
    for variable, name in COMPILERS.items():
        shim = _SHIM.format(
            root=shlex.quote(str(root)),
            variable=variable,
            compiler=shlex.quote(str(variant.compiler(cxx=variable == "CXX"))),
            flags=shlex.join([*variant.flags, *flags]),
        )
        (root / "tools" / name).write_text(shim)
        (root / "tools" / name).chmod(0o755)


def _read_record(tree: Path) -> _Record:
    return msgspec.json.decode((tree / _RECORD_FILE).read_bytes(), type=_Record)


def _write_record(shop: Workshop) -> None:
    file = shop.tree / _RECORD_FILE
    record = _read_record(shop.tree) if file.exists() else _Record(root=str(shop.root))
    for call in sorted((shop.root / "links").iterdir(), key=lambda call: call.stat().st_mtime_ns):
        variable, folder, *arguments = os.fsdecode(call.read_bytes()).split("\0")[:-1]
        if "-o" not in arguments[:-1]:
            continue
        at = arguments.index("-o")
        output = Path(folder, arguments[at + 1])
        del arguments[at : at + 2]
        if output.is_file():
            command = LinkCommand(variable == "CXX", os.path.relpath(folder, shop.tree), arguments)
            record.links[os.path.relpath(output, shop.tree)] = command
    file.write_bytes(msgspec.json.encode(record))


def _make_symlinks_relative(tree: Path) -> None:
    for link in filter(Path.is_symlink, list(tree.rglob("*"))):
        if (destination := link.readlink()).is_relative_to(tree):
            link.unlink()
            link.symlink_to(os.path.relpath(destination, link.parent))
