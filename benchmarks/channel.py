"""How soon the live channel gets a find into AFL++'s queue, and what it costs AFL++.

    python benchmarks/channel.py latency libarchive freetype sqlite
    python benchmarks/channel.py cost empty libarchive

Run it in the checkout on two idle cores, after `./run.sh binaries`.
"""

import argparse
import contextlib
import functools
import os
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from symfleet.build.target import load_target
from symfleet.campaign.afl_mix import find_afl_fuzz, recipe
from symfleet.campaign.afl_stats import read_stats
from symfleet.campaign.cores import allowed_cpus, confined
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings
from symfleet.channel.hub import Hub
from symfleet.channel.settings import ChannelSettings
from symfleet.concolic.settings import EngineSettings
from symfleet.corpus.names import entry_names, field
from symfleet.corpus.receipts import Receipts
from symfleet.fleet.usage import tree_cpu_seconds
from symfleet.program import Program

LOOK_SECONDS = 0.01
BURST_SECONDS = 2.0
EMPTY_SOURCE = """#include <unistd.h>
__AFL_FUZZ_INIT();
int main(void) { __AFL_INIT(); while (__AFL_LOOP(1000000)); }
"""


def hybrid_on(name: str, folder: Path, seconds: float) -> CampaignSettings:
    target, binary = load_target(Path("targets", name)), Path("results/bin", name).absolute()
    return CampaignSettings(
        arm="hybrid",
        np=2,
        seconds=seconds,
        seeds=target.seeds,
        dictionary=target.dictionary,
        program=target.program(binary.with_suffix(".symcc"), folder),
        afl_program=target.program(binary.with_suffix(".afl"), folder),
        cmplog_binary=binary.with_suffix(".cmplog"),
        engine=EngineSettings(emit_hints=True),
    )


@contextlib.contextmanager
def instance(settings: CampaignSettings, folder: Path, hub: Hub) -> Iterator[subprocess.Popen[bytes]]:
    """The first instance of a campaign, by itself."""
    mix, program = recipe(settings, 0, late=False), settings.afl_program
    assert program is not None
    command = [find_afl_fuzz(None), "-i", str(settings.seeds), "-o", folder / "afl", *mix.options]
    variables = {**os.environ, **program.environment, **mix.environment}
    with (
        hub.opened(None),
        subprocess.Popen(
            [*map(str, command), "--", program.binary, *program.arguments],
            env=hub.joined(mix.name, variables, data_coverage=False),
            cwd=program.folder,
            stdout=subprocess.DEVNULL,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def arrivals(fuzzer: Path, done: Callable[[], bool]) -> dict[int, float]:
    """When each concolic find was first seen in the instance's queue."""
    receipts, times = Receipts(fuzzer), dict[int, float]()
    seen: set[str] = set()
    while not done():
        listed = set(entry_names(fuzzer / "queue")) - seen
        now = time.time()
        time.sleep(LOOK_SECONDS)
        receipts.refresh()
        for name in map(receipts.true_name, listed):
            if field(name, "sync") == "symcc01":
                times.setdefault(int(str(field(name, "src"))), now)
        seen |= listed
    return times


def spread(delays: list[float]) -> str:
    if not delays:
        return "none imported"
    median, high, most = np.percentile(delays, (50, 95, 100)) * 1000
    return f"{len(delays)} imported: median {median:.0f} ms, 95% {high:.0f} ms, most {most:.0f} ms"


def latency(name: str, folder: Path, seconds: float) -> None:
    settings, out = hybrid_on(name, folder, seconds), folder / "out"
    with ThreadPoolExecutor() as pool:
        campaign = pool.submit(run_campaign, settings, out)
        arrived = arrivals(out / "fuzzer01", campaign.done)
    summary, published = campaign.result(), sorted((out / "symcc01/queue").iterdir())
    # Publishing makes a hard link, which sets the file's ctime.
    delays = [at - published[number].stat().st_ctime for number, at in arrived.items()]
    print(f"{name}, hybrid: {len(published)} published, {spread(delays)}")
    groups = ("channel.", "sharing.", "hints.", "pinned_havoc.")
    counters = {name: count for name, count in summary.counters.items() if name.startswith(groups)}
    print(f"  of {summary.afl_executions} runs by AFL++: {counters}")
    burst(name, settings, folder, [path.read_bytes() for path in published])


def burst(name: str, settings: CampaignSettings, folder: Path, finds: list[bytes]) -> None:
    """All at once, to an instance that is paused meanwhile."""
    hub = Hub(ChannelSettings(), folder / "channel")
    sender, fuzzer = hub.sender("symcc01", hints=False), folder / "afl/default"
    assert sender is not None
    with instance(settings, folder, hub) as process:
        while not read_stats(fuzzer) and process.poll() is None:
            time.sleep(LOOK_SECONDS)
        time.sleep(0.5)
        process.send_signal(signal.SIGSTOP)
        for number, data in enumerate(finds):
            sender.send(number, data)
        process.send_signal(signal.SIGCONT)
        start = time.time()
        arrived = arrivals(fuzzer, lambda: time.time() > start + BURST_SECONDS)
    counters = hub.tally().counters
    print(
        f"{name}, burst of {len(finds)}: {counters['channel.delivered']} delivered, "
        f"{counters['channel.delivered_outside_havoc']} outside havoc, "
        f"{spread([at - start for at in arrived.values()])}"
    )


def empty_program(folder: Path) -> CampaignSettings:
    (folder / "seeds").mkdir()
    (folder / "seeds/seed").write_bytes(bytes(range(256)))
    (folder / "empty.c").write_text(EMPTY_SOURCE)
    compiler = find_afl_fuzz(None).with_name("afl-clang-fast")
    subprocess.run([compiler, "empty.c", "-o", "empty"], cwd=folder, check=True, capture_output=True)
    return CampaignSettings(arm="afl", seeds=folder / "seeds", afl_program=Program(folder / "empty"))


def microseconds_a_run(settings: CampaignSettings, folder: Path, seconds: float, *, live: bool) -> float:
    """CPU time, of afl-fuzz and the target together."""
    folder.mkdir()
    with instance(settings, folder, Hub(ChannelSettings(live_channel=live), folder / "channel")) as process:
        time.sleep(seconds)
        used = tree_cpu_seconds([process.pid])[process.pid]
    return 1e6 * used / int(read_stats(folder / "afl/default")["execs_done"])


def cost(name: str, folder: Path, seconds: float, rounds: int) -> None:
    """Two instances on one core, so that noise meets both alike. One has the mutator and shares its finds.

    On a real target they soon fuzz different inputs, which moves their rates by more than the mutator does.
    The empty program is the same on every input, and no target is faster.
    """
    settings = empty_program(folder) if name == "empty" else hybrid_on(name, folder, seconds)
    losses = []
    for number in range(rounds):
        measure = functools.partial(microseconds_a_run, replace(settings, seed=number))
        with confined(allowed_cpus()[:1]), ThreadPoolExecutor() as pool:
            runs = [
                pool.submit(measure, folder / f"{number}-{live}", seconds, live=live)
                for live in (False, True)
            ]
        plain, with_mutator = (run.result() for run in runs)
        losses.append(1 - plain / with_mutator)
    mean, error = statistics.mean(losses), statistics.stdev(losses) / rounds**0.5
    print(
        f"{name}, {plain:.0f} us a run: the mutator costs {mean:.1%} of the runs (standard error {error:.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("latency", "cost"))
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--seconds", type=float, help="of a run [default: 15 for latency, 3 for cost]")
    parser.add_argument("--rounds", type=int, default=12)
    arguments = parser.parse_args()
    for name in arguments.targets:
        with tempfile.TemporaryDirectory() as folder:
            if arguments.what == "latency":
                latency(name, Path(folder), arguments.seconds or 15)
            else:
                cost(name, Path(folder), arguments.seconds or 3, arguments.rounds)


if __name__ == "__main__":
    main()
