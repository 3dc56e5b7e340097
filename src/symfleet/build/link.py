"""Makes one binary from a target's own files and its compiled packages."""

import tempfile
from pathlib import Path

from symfleet.build.log import Log
from symfleet.build.plan import Build, CompiledTree
from symfleet.build.variants import DRIVER_FOLDER, PLAIN, Variant
from symfleet.build.workshop import link_command
from symfleet.errors import SymfleetError

_CXX_SUFFIXES = (".cc", ".cpp", ".cxx", ".C")


def link(build: Build, variant_name: str, log: Log) -> None:
    target = build.target
    variant = build.variant(variant_name)
    trees = build.compiled(variant_name)
    includes = [f"-I{tree.folder.absolute() / name}" for tree in trees for name in tree.package.include]

    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        objects: list[str] = []

        def add_object(source: Path, compiler: Variant, *flags: str) -> None:
            objects.append(f"{scratch}/{len(objects)}.o")
            program = compiler.compiler(cxx=source.suffix in _CXX_SUFFIXES)
            arguments = (*compiler.flags, *flags, "-c", str(source), "-o", objects[-1])
            log.run([program, *arguments], target.folder, compiler.environment)

        plain = Variant(PLAIN, build.afl)
        for source in target.own_files:
            add_object(source, variant, *includes, *target.flags)
        if target.harness:
            # The driver is no part of the target's coverage, but the engine must see it read the input.
            reader = variant if variant.name == "symcc" else plain
            add_object(DRIVER_FOLDER / "main.c", reader, "-O2", f"-DUNDER_AFL={variant.uses_afl:d}")
        if target.confine:
            add_object(DRIVER_FOLDER / "confine.c", plain, "-O2")

        if target.built_program:
            recorded = link_command(trees[0].folder, target.built_program)
            cxx, folder = recorded.cxx, trees[0].folder / recorded.folder
            inputs = [*objects, *recorded.arguments, *trees[0].package.flags, *_libraries(trees[1:])]
        else:
            cxx, folder = any(source.suffix in _CXX_SUFFIXES for source in target.own_files), target.folder
            inputs = [*objects, *_libraries(trees)]
        arguments = (*inputs, *variant.flags, *target.flags, "-o", str(build.binary(variant_name).absolute()))
        log.run([variant.compiler(cxx), *arguments], folder, variant.environment)


def _libraries(trees: list[CompiledTree]) -> list[str]:
    files = []
    for tree in trees:
        for pattern in tree.package.libraries:
            if not (matches := sorted(tree.folder.absolute().glob(pattern))):
                raise SymfleetError(f"`libraries` names {pattern}, but `make` left none in {tree.folder}")
            files += [str(match) for match in matches]
    return files
