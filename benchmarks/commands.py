"""Times the commands on a campaign of png with many files.

    python benchmarks/commands.py 10000 100000

Run it in the checkout, after `./run.sh results/bin/png.afl results/bin/png.symcc`. The campaign is real. Its
many seeds are made up, and the same files stand in for an AFL++ instance's queue; one in a hundred is also
listed as a crash.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from symfleet.build.bundle import BUNDLE

SYMFLEET = Path(sys.executable).with_name("symfleet")
BIN = Path("results/bin").absolute()
PROGRAM = ("--afl-binary", BIN / "png.afl", "--", BIN / "png.symcc", "@@")
SEED = BUNDLE / "targets/png/seeds/rgb-8.png"
QUICK_REPEATS = 9


def timed(label: str, *arguments: str | Path, repeats: int = 1) -> None:
    walls, before = [], resource.getrusage(resource.RUSAGE_CHILDREN)
    for _ in range(repeats):
        start = time.monotonic()
        subprocess.run([SYMFLEET, *arguments], stdout=subprocess.DEVNULL, check=True)
        walls.append(time.monotonic() - start)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / repeats
    print(f"| {label} | {statistics.median(walls):.2f} | {cpu:.2f} |", flush=True)


def measure(count: int, folder: Path) -> None:
    seeds, out, sample = folder / "seeds", folder / "out", SEED.read_bytes()
    seeds.mkdir()
    for number in range(count):
        (seeds / str(number)).write_bytes(sample + number.to_bytes(4))
    one_item = ("-o", out, "--np", "2", "--oversubscribe", "--set", "max_items=1")
    timed(f"`explore`, one item, {count:,} seeds", "explore", "-i", seeds, *one_item, *PROGRAM)

    fuzzer = out / "fuzzer01"
    for kind, step in (("queue", 1), ("crashes", 100)):
        (fuzzer / kind).mkdir(parents=True)
        for number in range(0, count, step):
            name = f"id:{number // step:06d},src:000000,time:{number},execs:{number},op:havoc,rep:2"
            os.link(seeds / str(number), fuzzer / kind / name)
    timed(f"`explore`, resumed, {count:,} queue files", "explore", *one_item, *PROGRAM)
    timed(f"`status`, {count:,} queue files", "status", out, repeats=QUICK_REPEATS)
    timed(f"`crashes`, {count // 100:,} among {count:,} queue files", "crashes", out)

    (fuzzer / "fuzzer_stats").write_text("fuzzer_pid : 0\ncommand_line : afl-fuzz\n")
    timed(
        f"`attach`, one item, {count:,} queue files",
        "attach",
        "-a",
        "fuzzer01",
        "-n",
        "more",
        *one_item[:2],
        *one_item[-2:],
        *PROGRAM,
    )


def main() -> None:
    print("| Command | Seconds | CPU seconds, without the ranks |\n| --- | ---: | ---: |")
    timed("`--help`", "--help", repeats=QUICK_REPEATS)
    timed("`settings`", "settings")
    with tempfile.TemporaryDirectory() as scratch:
        timed("`init`", "init", scratch)
    for count in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            measure(count, Path(scratch))


if __name__ == "__main__":
    main()
