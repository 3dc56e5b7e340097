"""`symfleet status`."""

from pathlib import Path
from typing import Annotated

import typer


def status(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The campaign's folder.")],
    json: Annotated[
        bool, typer.Option("--json", help="Print every figure, as summary.json holds them.")
    ] = False,
) -> None:
    """Show how a campaign is doing, or how it ended."""
    import msgspec

    from symfleet.campaign.status import read_status
    from symfleet.cli.report import describe

    summary = read_status(out)
    if json:
        print(msgspec.json.format(msgspec.json.encode(summary)).decode())
        return
    print(describe(summary))
    for warning in summary.warnings:
        print(f"warning    {warning}")
