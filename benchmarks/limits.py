"""Time and memory at the engine's limits, and a worker's memory through a long campaign.

    python benchmarks/limits.py                   # a 1 MB input, and a loop of 10^8 symbolic steps
    python benchmarks/limits.py libarchive 600    # one worker on that target for 600 s

Memory is the peak resident set, which counts shared memory in full.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from symfleet.build.target import load_target
from symfleet.concolic.engine import Engine
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.warm import warm_engine
from symfleet.program import MAX_INPUT_BYTES, Program

BIN = Path(sys.executable).parent
MAGIC = b"\xde\xc0\xed\x5e"
PROGRAM = """
#include <stdio.h>
#include <string.h>
static unsigned char in[1 << 20];
int main(int argc, char **argv) {
  size_t size = fread(in, 1, sizeof in, stdin);
  volatile unsigned sum = 0, word, lines = 0;
  for (size_t step = 0; step < (argc > 1 ? 100000000 : size); step++) {
    sum = sum * 31 + in[step % size];
    if (in[step % size] == '\\n') lines++;
  }
  memcpy((void *)&word, in + size - 4, 4);
  if (word == 0x5eedc0de) puts("deep");
}"""


def peak_megabytes(pid: int | str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0) / 1000


def extremes(scratch: Path) -> None:
    binary = scratch / "program"
    subprocess.run(
        [BIN / "symfleet-cc", "-O2", "-xc", "-", "-o", binary], input=PROGRAM, text=True, check=True
    )
    print("| Case | Outcome | Seconds | Candidates | The last branch solved | Peak, MB |\n|" + " --- |" * 6)
    for case, size, arguments in (("10^8 steps", 64, ("loop",)), ("1 MB input", MAX_INPUT_BYTES, ())):
        with Engine(Program(binary, arguments), EngineSettings(), scratch, seed=0) as engine:
            started = time.monotonic()
            exploration = engine.explore(random.Random(0).randbytes(size))
            ends = [candidate.data[-4:] for candidate in exploration.candidates]
            print(
                f"| {case} | {exploration.outcome.value} | {time.monotonic() - started:.1f} | {len(ends)} "
                f"| {'yes' if MAGIC in ends else 'no'} | {peak_megabytes('self'):.0f} |"
            )


def long_run(name: str, seconds: str, scratch: Path) -> None:
    target, binary = load_target(Path("targets", name)), Path("results/bin", name).absolute()
    options = ["-i", str(target.seeds), "-o", str(scratch / "out"), "--np", "1", "--time", seconds]
    program = ["--afl-binary", f"{binary}.afl", "--", f"{binary}.symcc", *target.arguments]
    campaign = psutil.Popen([BIN / "symfleet", "explore", "--oversubscribe", *options, *program])
    peak = 0.0
    while campaign.poll() is None:
        try:
            peak = max([peak, *(peak_megabytes(child.pid) for child in campaign.children(recursive=True))])
        except (psutil.Error, OSError):
            continue
        time.sleep(1)
    print(f"The largest process peaked at {peak:.0f} MB.")


def main() -> None:
    warm_engine()
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) > 1:
            long_run(sys.argv[1], sys.argv[2], Path(scratch))
        else:
            extremes(Path(scratch))


if __name__ == "__main__":
    main()
