"""`symfleet build`."""

import subprocess
from pathlib import Path
from typing import Annotated

import typer

from symfleet.errors import SymfleetError

_VARIANTS = ("afl", "cmplog", "symcc")


def build(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE", help="C or C++ files, a project's folder or archive, or both."),
    ],
    program: Annotated[
        str | None, typer.Option(metavar="PATH", help="What the project builds, by its path in the tree.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="[default: the program's, or the first file's]"),
    ] = None,
    configure: Annotated[
        list[str] | None, typer.Option(metavar="ARG", help="An argument for configure or cmake.")
    ] = None,
    make: Annotated[
        list[str] | None, typer.Option(metavar="ARG", help="A goal or variable for make.")
    ] = None,
    flag: Annotated[
        list[str] | None, typer.Option(metavar="ARG", help="For compiling the files, and for linking.")
    ] = None,
) -> None:
    """Build your own program for the engine, AFL++ and CmpLog.

    A project is built in a copy, by CMake, Autotools or make. The binaries go to results/bin, and their
    recipe to targets. The first call also builds AFL++.

    \b
    symfleet build parser.c --flag=-lm            # it defines main, or LLVMFuzzerTestOneInput
    symfleet build giflib --program gif2rgb       # a program that the project builds
    symfleet build libyaml fuzz.c                 # a harness, linked with the project's static libraries
    """
    from symfleet.build.adopt import Request, adopt
    from symfleet.study.folder import snakemake_command

    request = Request(
        sources=sources,
        program=program,
        name=name,
        configure=configure or (),
        make=make or (),
        flags=flag or (),
    )
    target = adopt(request, Path("targets"))
    binaries = [f"results/bin/{target.name}.{variant}" for variant in _VARIANTS]
    print(f"Building {', '.join(binaries)}. The first time, this takes a few minutes.", flush=True)
    if subprocess.run(snakemake_command([*binaries, "--quiet", "all"])).returncode:
        raise SymfleetError("the build failed, as said above. Its logs are in results/logs/build.")
    print(f"Fuzz it with: symfleet hybrid -i SEEDS -o out -- {binaries[-1]} @@")
