"""`symfleet doctor`."""

from collections.abc import Callable

import typer

from symfleet.errors import SymfleetError

_INDENT = " " * 24


def doctor() -> None:
    """Check this machine, and say how to mend each problem.

    It changes no setting. Its exit status is 1 if something keeps campaigns from running.
    """
    from symfleet.doctor import machine, tools

    checks = {
        "processor": machine.processor,
        "address space": machine.address_space,
        "core dumps": machine.core_dumps,
        "clock speed": machine.clock_speed,
        "Landlock": machine.landlock,
        "scratch space": machine.scratch_space,
        "this folder": machine.working_folder,
        "cache": machine.cache_folder,
        "build tools": tools.build_tools,
        "MPI": tools.mpi,
        "AFL++": tools.afl_fuzz,
        "LLVM": tools.llvm,
    }
    failed = {name for name, check in checks.items() if not _passes(name, check)}
    # Without these the engine's check could only repeat their complaints.
    if failed.isdisjoint(("processor", "address space", "cache", "LLVM")) and not _passes(
        "engine", tools.engine
    ):
        failed.add("engine")
    raise typer.Exit(int(bool(failed)))


def _passes(name: str, check: Callable[[], str]) -> bool:
    from symfleet.doctor.problem import Problem

    try:
        verdict, text = "ok", check()
    except Problem as problem:
        verdict, text = "FAILED" if problem.fatal else "warning", f"{problem}\nmend: {problem.remedy}"
    except (SymfleetError, OSError) as error:
        verdict, text = "FAILED", str(error)
    print(f"{verdict:<9}{name:<15}" + text.replace("\n", f"\n{_INDENT}"), flush=True)
    return verdict != "FAILED"
