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
    engine: options.Engine = "builtin",
    workers_per_master: Annotated[
        int, typer.Option(min=1, metavar="N", help="Beyond it, masters are added.")
    ] = 90,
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
    from symfleet.campaign.settings import FleetSettings

    _conduct(
        out,
        np,
        timeout,
        engine,
        quiet,
        arm="concolic",
        seconds=time,
        seed=seed,
        seeds=seeds,
        program=_program(command[0], command),
        afl_program=_program(afl_binary, command) if afl_binary else None,
        dictionary=dictionary,
        fleet=FleetSettings(workers_per_master=workers_per_master, max_items=max_items),
        oversubscribe=oversubscribe,
    )


def hybrid(
    command: options.Command,
    out: options.Out,
    afl_binary: Annotated[str, options.AFL_BINARY],
    seeds: options.Seeds = None,
    np: options.Np = None,
    time: options.Time = None,
    cmplog_binary: Annotated[str | None, typer.Option(metavar="BIN", help="The CmpLog build.")] = None,
    laf_binary: Annotated[str | None, typer.Option(metavar="BIN", help="The laf-intel build.")] = None,
    dictionary: options.Dictionary = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    engine: options.Engine = "builtin",
    afl_instances: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="[default: half of np]")
    ] = None,
    max_workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Spare cores go to AFL++.")
    ] = None,
    adaptive: Annotated[bool, typer.Option(help="Lend AFL++ the cores of workers that find nothing.")] = True,
    afl_folder: Annotated[Path | None, typer.Option(metavar="DIR", help="Where afl-fuzz is.")] = None,
    oversubscribe: options.Oversubscribe = False,
    quiet: options.Quiet = False,
) -> None:
    """Run AFL++ and the engine, each feeding the other.

    \b
    symfleet hybrid -i seeds -o out --afl-binary ./parser.afl --cmplog-binary ./parser.cmplog \\
        -- ./parser.symcc @@
    """
    from symfleet.campaign.settings import FleetSettings

    _conduct(
        out,
        np,
        timeout,
        engine,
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
        fleet=FleetSettings(afl_instances=afl_instances, max_workers=max_workers, adaptive=adaptive),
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
    seed: options.Seed = 0,
    timeout: options.Timeout = None,
    engine: options.Engine = "builtin",
    quiet: options.Quiet = False,
) -> None:
    """Join an AFL++ that is already running.

    \b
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
        timeout,
        engine,
        quiet,
        arm="hybrid",
        seconds=time,
        seed=seed,
        program=_program(command[0], command),
        afl_program=_program(afl_binary, command) if afl_binary else running.program(),
        attachment=attachment,
    )


def _program(binary: str, command: list[str]) -> "Program":
    from symfleet.program import Program

    return Program(options.locate(binary), tuple(command[1:]), folder=Path.cwd())


def _conduct(
    out: Path, np: int | None, timeout: float | None, kind: options.Engine, quiet: bool, **fields: Any
) -> None:
    from symfleet.campaign.settings import CampaignSettings
    from symfleet.cli.conduct import conduct, launcher_ranks
    from symfleet.concolic.settings import EngineSettings

    engine = EngineSettings(engine=kind, timeout=timeout or EngineSettings().timeout)
    np = launcher_ranks() or np or len(os.sched_getaffinity(0))
    conduct(CampaignSettings(np=np, engine=engine, **fields), out, quiet=quiet)
