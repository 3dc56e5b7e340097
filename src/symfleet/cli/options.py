"""The options that the campaign commands share."""

import math
import re
import shutil
from pathlib import Path
from typing import Annotated, Literal

import typer

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


def duration(text: str) -> float:
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*([smhd]?)\s*", text.lower())
    if not match or not 0 < float(match[1]) < math.inf:
        raise typer.BadParameter(
            f"{text!r} is no duration above zero. Write it like 90, 0.5s, 10m, 2h or 1d."
        )
    return float(match[1]) * _UNITS[match[2]]


def locate(name: str) -> Path:
    """A program's file: in the working folder or, like a shell would find it, on PATH."""
    return Path(name if Path(name).exists() else shutil.which(name) or name).absolute()


def sibling(name: str, variant: str) -> str | None:
    """Another build of the program NAME.symcc, if it is there."""
    other = locate(name).with_suffix(f".{variant}")
    return str(other) if name.endswith(".symcc") and other.exists() else None


Command = Annotated[
    list[str],
    typer.Argument(
        metavar="-- PROG [ARGS]...",
        help="The symfleet-cc build. @@ stands for the input file; without it the input is standard input.",
    ),
]
Seeds = Annotated[
    Path | None, typer.Option("-i", "--input", metavar="SEEDS", help="A folder of sample inputs.")
]
Out = Annotated[
    Path, typer.Option("-o", "--output", metavar="OUT", help="A new folder, or a campaign to resume.")
]
Np = Annotated[
    int | None,
    typer.Option(
        "--np", min=1, metavar="N", help="Hardware threads to use.  [default: all, or the launcher's ranks]"
    ),
]
Time = Annotated[
    float | None,
    typer.Option("--time", parser=duration, metavar="S", help="The budget over all resumes: 90, 10m, 2h."),
]
AFL_BINARY = typer.Option(
    "--afl-binary", metavar="BIN", help="The afl-clang-fast build, whose edges judge novelty."
)
Dictionary = Annotated[
    Path | None,
    typer.Option("-x", "--dictionary", metavar="DICT", envvar="SYMCC_DICT", help="An AFL dictionary."),
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The random seed.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout", parser=duration, metavar="S", help="The engine's limit for one input.  [default: 30]"
    ),
]
Engine = Annotated[
    Literal["builtin", "external"] | None,
    typer.Option(
        "--engine", help="`external` runs a PROG that a real SymCC built. It needs the AFL++ build."
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change any setting. `symfleet settings` lists them."),
]
Oversubscribe = Annotated[
    bool,
    typer.Option(
        "--oversubscribe", help="Share cores with other campaigns, and allow np above their number."
    ),
]
Quiet = Annotated[bool, typer.Option("-q", "--quiet", help="Print only warnings and errors.")]
