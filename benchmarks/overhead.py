"""What instrumentation costs: to compile, to run with no symbolic input, and to run by hand.

    python benchmarks/overhead.py png xml libarchive sqlite pcre2 freetype

Run it in the checkout, after `./run.sh binaries`. Each target's libraries are compiled three times in a
scratch folder, with the same flags: by clang, by afl-clang-fast and by symfleet-cc. All times are CPU times,
but for the run by hand.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from symfleet.build.catalog import Catalog
from symfleet.build.link import link
from symfleet.build.log import step
from symfleet.build.packages import compile_variant
from symfleet.build.plan import Build
from symfleet.compiler.native import native_parts
from symfleet.concolic.warm import warm_engine

REPEATS = 7
SEEDS_IN_ONE_PROCESS = 2000
SMALL_PROGRAM = (
    '#include <stdio.h>\nint main(void) { int x = 0; fread(&x, 4, 1, stdin); if (x * 3 == 99) puts("!"); }'
)


def cpu_of(work: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compile_seconds(build: Build, variant: str) -> float:
    def work() -> None:
        with step(f"{build.target.name}.{variant}.log") as log:
            for tree in build.compiled(variant):
                for needed in (tree.base, tree):
                    if not needed.folder.exists():
                        compile_variant(needed, 1, log)  # type: ignore[arg-type]
            link(build, variant, log)

    return cpu_of(work)


def run_ratio(build: Build, calls: list[list[Path]]) -> float:
    """The median of the ratios. The two binaries take turns, so that noise hits both."""

    def seconds(variant: str) -> float:
        commands = ([build.binary(variant), *files] for files in calls)
        return cpu_of(
            lambda: [subprocess.run(command, capture_output=True, check=True) for command in commands]
        )

    return statistics.median(seconds("symcc") / seconds("native") for _ in range(REPEATS))


def measure(build: Build) -> None:
    seconds = {variant: compile_seconds(build, variant) for variant in ("native", "afl", "symcc")}
    seeds = build.target.seed_files()
    each_alone = run_ratio(build, [[seed] for seed in seeds])
    all_in_one = run_ratio(build, [seeds * (SEEDS_IN_ONE_PROCESS // len(seeds))])
    print(
        f"| {build.target.name} | {seconds['afl']:.0f} | {seconds['symcc']:.0f} "
        f"| {seconds['symcc'] / seconds['afl']:.2f} | {each_alone:.2f} | {all_in_one:.2f} |",
        flush=True,
    )


def seconds_by_hand() -> float:
    compiler = Path(sys.executable).with_name("symfleet-cc")
    subprocess.run([compiler, "-w", "-xc", "-", "-o", "small"], input=SMALL_PROGRAM, text=True, check=True)
    warm_engine()
    times = []
    for _ in range(REPEATS):
        started = time.monotonic()
        environment = os.environ | {"SYMCC_OUTPUT_DIR": "outputs"}
        subprocess.run(["./small"], input=b"abcd", env=environment, capture_output=True, check=True)
        times.append(time.monotonic() - started)
    return statistics.median(times)


def main() -> None:
    checkout = Path.cwd()
    native_parts()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("results/bin").mkdir(parents=True)
        for kept in [Path("results/tools"), *Path(checkout).glob("results/packages/*/configured-*")]:
            link_to = (checkout / kept).relative_to(checkout)
            link_to.parent.mkdir(parents=True, exist_ok=True)
            link_to.symlink_to(checkout / kept)
        print(f"A warm run by hand of a small program takes {seconds_by_hand():.2f} s.\n")
        print("| Target | afl-clang-fast, s | symfleet-cc, s | Ratio | Run, each seed | Run, all in one |")
        print("| --- |" + " ---: |" * 5)
        catalog = Catalog([checkout / "targets"], {})
        for name in sys.argv[1:]:
            measure(catalog.build(name))


if __name__ == "__main__":
    main()
