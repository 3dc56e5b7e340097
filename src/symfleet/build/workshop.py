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

from symfleet.build.log import Log
from symfleet.build.recipe import Package
from symfleet.build.variants import Variant
from symfleet.errors import SymfleetError

COMPILERS = {"CC": "variant-cc", "CXX": "variant-c++"}
_LINKS_FILE = ".symfleet-links.json"
_TREE_MARK = "<tree>"
_SHIM = """#!/bin/sh
case " $* " in
*" -c "* | *" -E "*) ;;
*) printf '%s\\0' {variable} "$(pwd -P)" "$@" >"$(mktemp {links}/XXXXXX)" ;;
esac
exec {compiler} "$@" {flags}
"""


class LinkCommand(msgspec.Struct, frozen=True):
    """How the build system linked a program, without `-o`. Running it again relinks and compiles nothing."""

    cxx: bool
    folder: str
    arguments: list[str]


@dataclass(frozen=True)
class Workshop:
    tree: Path
    environment: dict[str, str]
    log: Log

    def run(self, command: Sequence[str | Path]) -> None:
        self.log.run(command, self.tree, self.environment)


@contextlib.contextmanager
def workshop(package: Package, variant: Variant, home: Path, log: Log) -> Iterator[Workshop]:
    """The caller makes the tree and works in it. If all goes well, it moves to `home`."""
    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        tools, links, tree = (Path(scratch).resolve() / name for name in ("tools", "links", "tree"))
        tools.mkdir()
        links.mkdir()
        renamings = [f"-f{kind}-prefix-map={tree}={home.absolute()}" for kind in ("debug", "coverage")]
        flags = [*variant.flags, *package.flags, *renamings, f"-fmacro-prefix-map={tree}=."]
        for variable, name in COMPILERS.items():
            compiler = shlex.quote(str(variant.compiler(cxx=variable == "CXX")))
            shim = _SHIM.format(
                variable=variable, links=shlex.quote(str(links)), compiler=compiler, flags=shlex.join(flags)
            )
            (tools / name).write_text(shim)
            (tools / name).chmod(0o755)
        path = f"{tools}{os.pathsep}{os.environ['PATH']}"
        yield Workshop(tree, {**package.environment, **variant.environment, **COMPILERS, "PATH": path}, log)
        _save_links(links, tree)
        home.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(tree, home)


def link_command(tree: Path, program: str) -> LinkCommand:
    commands = _read_links(tree)
    if not (command := commands.get(os.path.normpath(program))):
        linked = ", ".join(sorted(commands)) or "nothing"
        raise SymfleetError(f"`program` is {program}, but `make` linked {linked} in {tree}")
    arguments = [argument.replace(_TREE_MARK, str(tree.absolute())) for argument in command.arguments]
    return LinkCommand(command.cxx, command.folder, arguments)


def _read_links(tree: Path) -> dict[str, LinkCommand]:
    file = tree / _LINKS_FILE
    return msgspec.json.decode(file.read_bytes(), type=dict[str, LinkCommand]) if file.exists() else {}


def _save_links(links: Path, tree: Path) -> None:
    commands = _read_links(tree)
    for record in sorted(links.iterdir(), key=lambda file: file.stat().st_mtime_ns):
        variable, folder, *arguments = os.fsdecode(record.read_bytes()).split("\0")[:-1]
        if "-o" not in arguments[:-1]:
            continue
        at = arguments.index("-o")
        output = Path(folder, arguments[at + 1])
        del arguments[at : at + 2]
        if output.is_file():
            portable = [argument.replace(str(tree), _TREE_MARK) for argument in arguments]
            command = LinkCommand(variable == "CXX", os.path.relpath(folder, tree), portable)
            commands[os.path.relpath(output, tree)] = command
    (tree / _LINKS_FILE).write_bytes(msgspec.json.encode(commands))
