"""`symfleet verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from symfleet.errors import SymfleetError


def verify(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Artifacts, or a campaign's folder for all that it holds."),
    ],
) -> None:
    """Check the seal of value-domain artifacts, and derive their decisions again."""
    from symfleet.value_domains import artifact

    rejected = False
    for file in [file for path in paths for file in _artifacts_in(path)]:
        try:
            sound = artifact.verify(file)
        except SymfleetError as error:
            print(f"symfleet: {error}", file=sys.stderr)
            rejected = True
        else:
            print(
                f"{file}: ok, generation {sound.generation}, {len(sound.admitted)} domains admitted and "
                f"{len(sound.suppressed)} suppressed, from {sound.evidence.records} records"
            )
    raise typer.Exit(int(rejected))


def _artifacts_in(path: Path) -> list[Path]:
    from symfleet.campaign.layout import Layout

    if not path.is_dir():
        return [path]
    layout = Layout(path)
    folder = layout.value_profile if layout.value_profile.is_dir() or layout.state.is_dir() else path
    if files := sorted(folder.glob("*.json")):
        return files
    raise SymfleetError(f"{path} holds no artifacts. A campaign writes them if SYMCC_VALUE_PROFILE=1 is set.")
