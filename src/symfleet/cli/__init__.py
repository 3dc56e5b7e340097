"""The `symfleet` command. A command imports what it needs only when it runs, so that help is quick."""

import sys

import typer

from symfleet.cli import build, campaigns, crashes, doctor, init, mutator, run, settings, status, verify
from symfleet.errors import SymfleetError

app = typer.Typer(
    help="""Parallel concolic execution, alone or beside AFL++.

    \b
    symfleet build parser.c
    symfleet hybrid -i seeds -o out -- results/bin/parser.symcc @@
    symfleet crashes out
    """,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    *(build.build, campaigns.hybrid, campaigns.explore, campaigns.attach),
    *(status.status, crashes.crashes, verify.verify, init.init),
):
    app.command(no_args_is_help=True)(command)
app.command(cls=run.PassesArguments, options_metavar="[SNAKEMAKE ARGS]...")(run.run)
app.command()(doctor.doctor)
app.command()(settings.settings)
app.command()(mutator.mutator)


def main() -> None:
    try:
        app(prog_name="symfleet")
    except (SymfleetError, OSError) as error:
        print(f"symfleet: {error}", file=sys.stderr)
        sys.exit(1)
