"""`symfleet init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if need be.")]) -> None:
    """Write a study folder: a Snakefile, the configs and the profiles.

    Files that are already there stay as they are.

    \b
    symfleet init my-study && cd my-study && symfleet run
    """
    from symfleet.study.folder import make_study_folder

    for file in make_study_folder(folder):
        print(f"wrote {file}")
    print(f"Run the quick study with: cd {shlex.quote(str(folder))} && symfleet run")
