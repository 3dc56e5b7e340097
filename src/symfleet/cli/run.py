"""`symfleet run`."""

import os
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from symfleet.errors import SymfleetError


class PassesArguments(TyperCommand):
    """Leaves every argument as it was typed, `--` included."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args in (["-h"], ["--help"]):
            return super().parse_args(ctx, args)
        ctx.args = args
        return args


def run(context: typer.Context) -> None:
    """Run this folder's study on all cores. The arguments are Snakemake's.

    \b
    symfleet run                                  # the quick study
    symfleet run --configfile config/quick.yaml --config targets=png rounds=8 name=mine
    symfleet run --dry-run --cores 192 all        # what the full study would take
    symfleet run results/bin/png.symcc            # build one file
    symfleet run figures                          # redraw from the stored tables
    """
    from symfleet.study.config_files import check_config_file, named_configs
    from symfleet.study.folder import QUICK_STUDY, is_study_folder, snakemake_command

    if not is_study_folder(Path()):
        raise SymfleetError(f"{Path.cwd()} is no study folder. Go to one, or make it one: symfleet init .")
    arguments = context.args or QUICK_STUDY
    for file in (*Path().glob("config/config.yaml"), *named_configs(arguments)):
        check_config_file(file)
    command = snakemake_command(arguments)
    os.execv(command[0], command)
