"""`symfleet crashes`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symfleet.cli import options

if TYPE_CHECKING:
    from symfleet.crashes.groups import Group

FORMAT = 1


def crashes(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The campaign's folder.")],
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- PROG [ARGS]...]", help="Another build to run them on, such as ASan's."),
    ] = None,
    frames: Annotated[int, typer.Option(min=1, metavar="N", help="The frames that must agree.")] = 3,
    as_json: Annotated[bool, typer.Option("--json", help="Print the groups with all their inputs.")] = False,
) -> None:
    """Group a campaign's crashes by stack.

    Each group comes with a command that reproduces it.

    \b
    symfleet crashes out
    symfleet crashes out -- ./parser.asan @@
    """
    import msgspec

    from symfleet.campaign.command import read_command
    from symfleet.campaign.finds import finds
    from symfleet.campaign.layout import Layout
    from symfleet.campaign.status import campaign_home
    from symfleet.crashes.groups import group_crashes
    from symfleet.program import Program

    home = campaign_home(out)
    found = [find for find in finds(home) if find.kind == "crashes"]
    if command:
        program = Program(options.locate(command[0]), tuple(command[1:]), folder=Path.cwd())
    else:
        program = read_command(Layout(home))
    groups = group_crashes(found, program, frames) if found else []
    if as_json:
        # Unlike msgspec, this encoder takes a path that is not UTF-8.
        print(json.dumps({"format": FORMAT, "groups": msgspec.to_builtins(groups)}, indent=2))
        return
    print(f"distinct crashes: {sum(len(group.inputs) for group in groups):,}, groups: {len(groups):,}")
    for number, group in enumerate(groups, 1):
        print(f"\n{number}. {_described(group)}")


def _described(group: "Group") -> str:
    first = f"the first from {group.first_source} after {group.first_seconds:.1f} s"
    lines = [f"{group.kind}: {len(group.inputs):,}x, {first}"]
    lines += (
        f"in {frame.function}{f' {frame.file}:{frame.line}' * bool(frame.line)}" for frame in group.stack
    )
    return "\n   ".join([*lines, f"$ {group.command}"])
