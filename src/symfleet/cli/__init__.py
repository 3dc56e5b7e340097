"""The `symfleet` command. A command imports what it needs only when it runs, so that help is quick."""

import sys

import typer

from symfleet.cli import campaigns, mutator, settings, status, verify
from symfleet.errors import SymfleetError

app = typer.Typer(
    help="Parallel concolic execution, alone or beside AFL++.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (campaigns.explore, campaigns.hybrid, campaigns.attach, status.status, verify.verify):
    app.command(no_args_is_help=True)(command)
app.command()(settings.settings)
app.command()(mutator.mutator)


def main() -> None:
    try:
        app(prog_name="symfleet")
    except SymfleetError as error:
        print(f"symfleet: {error}", file=sys.stderr)
        sys.exit(1)
