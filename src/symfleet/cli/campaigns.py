"""`symfleet explore`, `hybrid` and `attach`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symfleet.cli import options

if TYPE_CHECKING:
    from symfleet.program import Program


def explore(
    command: options.Command,
    out: options.Out,
    seeds: options.Seeds = None,
    np: options.Np = None,
    time: options.Time = None,
    afl_binary: Annotated[str | None, options.AFL_BINARY] = None,
    dictionary: options.Dictionary = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    engine: options.Engine = None,
    assignments: options.Assignments = None,
    workers_per_master: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Beyond it, masters are added.  [default: 90]")
    ] = None,
    max_items: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N explorations.")
    ] = None,
    oversubscribe: options.Oversubscribe = False,
    quiet: options.Quiet = False,
) -> None:
    """Run the concolic engine alone, on many cores.

    \b
    symfleet explore -i seeds -o out --time 60 -- ./parser.symcc @@
    mpirun -n 190 symfleet explore -i seeds -o out --afl-binary ./parser.afl -- ./parser.symcc @@
    """
    _conduct(
        out,
        np,
        assignments,
        {
            "timeout": timeout,
            "engine": engine,
            "workers_per_master": workers_per_master,
            "max_items": max_items,
        },
        quiet,
        arm="concolic",
        seconds=time,
        seed=seed,
        seeds=seeds,
        program=_program(command[0], command),
        afl_program=_program(afl_binary, command) if afl_binary else None,
        dictionary=dictionary,
        oversubscribe=oversubscribe,
    )


def hybrid(
    command: options.Command,
    out: options.Out,
    seeds: options.Seeds = None,
    afl_binary: Annotated[str | None, options.AFL_BINARY] = None,
    np: options.Np = None,
    time: options.Time = None,
    cmplog_binary: Annotated[str | None, typer.Option(metavar="BIN", help="The CmpLog build.")] = None,
    laf_binary: Annotated[str | None, typer.Option(metavar="BIN", help="The laf-intel build.")] = None,
    dictionary: options.Dictionary = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    engine: options.Engine = None,
    assignments: options.Assignments = None,
    afl_instances: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="[default: half of np]")
    ] = None,
    max_workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Spare cores go to AFL++.")
    ] = None,
    adaptive: Annotated[
        bool | None, typer.Option(help="Lend AFL++ the cores of workers that find little.  [default: on]")
    ] = None,
    afl_folder: Annotated[Path | None, typer.Option(metavar="DIR", help="Where afl-fuzz is.")] = None,
    oversubscribe: options.Oversubscribe = False,
    quiet: options.Quiet = False,
) -> None:
    """Run AFL++ and the engine, each feeding the other.

    Without --afl-binary it takes the NAME.afl and NAME.cmplog that lie beside NAME.symcc.

    \b
    symfleet hybrid -i seeds -o out --time 1h -- results/bin/parser.symcc @@
    symfleet hybrid -i seeds -o out --afl-binary ./parser.afl --cmplog-binary ./parser.cmplog \\
        -- ./parser.symcc @@
    """
    if not afl_binary:
        afl_binary = options.sibling(command[0], "afl")
        cmplog_binary = cmplog_binary or options.sibling(command[0], "cmplog")
    if not afl_binary:
        raise typer.BadParameter("name the afl-clang-fast build of your program.", param_hint="--afl-binary")
    _conduct(
        out,
        np,
        assignments,
        {
            "timeout": timeout,
            "engine": engine,
            "afl_instances": afl_instances,
            "max_workers": max_workers,
            "adaptive": adaptive,
        },
        quiet,
        arm="hybrid",
        seconds=time,
        seed=seed,
        seeds=seeds,
        program=_program(command[0], command),
        afl_program=_program(afl_binary, command),
        cmplog_binary=options.locate(cmplog_binary) if cmplog_binary else None,
        laf_binary=options.locate(laf_binary) if laf_binary else None,
        dictionary=dictionary,
        afl_folder=afl_folder,
        oversubscribe=oversubscribe,
    )


def attach(
    command: options.Command,
    out: Annotated[Path, typer.Option("-o", "--output", metavar="AFL_OUT", help="afl-fuzz's output folder.")],
    fuzzer: Annotated[str, typer.Option("-a", "--fuzzer", metavar="NAME", help="The instance to work with.")],
    name: Annotated[
        str, typer.Option("-n", "--name", metavar="NAME", help="Our folder in AFL_OUT.")
    ] = "symcc01",
    np: Annotated[int, typer.Option("--np", min=1, metavar="N", help="Workers.")] = 1,
    time: options.Time = None,
    afl_binary: Annotated[str | None, options.AFL_BINARY] = None,
    dictionary: options.Dictionary = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    engine: options.Engine = None,
    assignments: options.Assignments = None,
    quiet: options.Quiet = False,
) -> None:
    """Join an AFL++ that is already running.

    \b
    export AFL_CUSTOM_MUTATOR_LIBRARY=$(symfleet mutator)    # optional: finds arrive at once
    afl-fuzz -M fuzzer01 -i seeds -o out -- ./parser.afl @@
    symfleet attach -o out -a fuzzer01 -n symcc01 -- ./parser.symcc @@
    """
    from symfleet.campaign.attach import AttachedFuzzer
    from symfleet.campaign.settings import Attachment

    attachment = Attachment(fuzzer, name)
    running = AttachedFuzzer(out / fuzzer)
    _conduct(
        out,
        np,
        assignments,
        {"timeout": timeout, "engine": engine},
        quiet,
        arm="hybrid",
        seconds=time,
        seed=seed,
        program=_program(command[0], command),
        afl_program=_program(afl_binary, command) if afl_binary else running.program(),
        dictionary=dictionary,
        attachment=attachment,
    )


def _program(binary: str, command: list[str]) -> "Program":
    from symfleet.program import Program

    return Program(options.locate(binary), tuple(command[1:]), _variables("SYMCC_"), Path.cwd())


def _variables(prefix: str) -> dict[str, str]:
    """A campaign heeds only its settings, so the user's variables for AFL++ and SymCC become settings."""
    return {name: value for name, value in os.environ.items() if name.startswith(prefix)}


def _conduct(
    out: Path,
    np: int | None,
    assignments: list[str] | None,
    flags: dict[str, object],
    quiet: bool,
    **fields: Any,
) -> None:
    from symfleet.campaign.settings import AflSettings, CampaignSettings
    from symfleet.campaign.tuning import tuned
    from symfleet.cli.conduct import conduct, launcher_ranks

    changes = [text.partition("=")[::2] for text in assignments or ()]
    changes += ((name, str(value)) for name, value in flags.items() if value is not None)
    fields |= tuned(changes, os.environ) | {"afl": AflSettings(environment=_variables("AFL_"))}
    np = launcher_ranks() or np or len(os.sched_getaffinity(0))
    conduct(CampaignSettings(np=np, **fields), out, quiet=quiet)
