"""Real AFL++ instances on one channel, with the test in the engine's place."""

import contextlib
import functools
import os
import subprocess
import time
from pathlib import Path

import pytest

from symfleet.campaign.afl_stats import read_stats
from symfleet.channel.hub import Hub
from symfleet.channel.settings import ChannelSettings

SWITCHES = ("AFL_NO_UI", "AFL_NO_AFFINITY", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES")
PATIENCE = 90


@pytest.fixture(scope="session")
def doors(afl_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("doors")
    for variant, environment in (("afl", {}), ("cmplog", {"AFL_LLVM_CMPLOG": "1"})):
        command = [afl_folder / "afl-clang-fast", "-fno-builtin-memcmp", Path(__file__).with_name("doors.c")]
        subprocess.run([*command, "-o", folder / variant], env=os.environ | environment, check=True)
    return folder


@functools.cache
def doors_opened(doors, data):
    output = subprocess.run([doors / "afl", "/dev/stdin"], input=data, capture_output=True).stdout
    return output.decode().splitlines()


class Bench:
    def __init__(self, folder, settings, doors, afl_folder, stack):
        self.folder, self.doors, self.afl_folder, self.stack = folder, doors, afl_folder, stack
        self.settings = settings
        self.seed = folder / "seeds/seed"
        self.seed.parent.mkdir(parents=True)
        self.seed.write_bytes(b"seed".ljust(32, b"x"))
        self.hub = Hub(settings, folder / "channel")
        stack.enter_context(self.hub.opened(None))

    def start(self, *options, name="one", **variables):
        """Each instance has a sync folder of its own, so only the channel joins them."""
        variables |= dict.fromkeys(SWITCHES, "1") | {"AFL_FUZZER_STATS_UPDATE_INTERVAL": "1"}
        command = [self.afl_folder / "afl-fuzz", "-i", self.seed.parent, "-o", self.folder / name, "-s", 1]
        process = subprocess.Popen(
            list(map(str, [*command, "-t", 5000, *options, "--", self.doors / "afl"])),
            env=self.hub.joined(name, variables, data_coverage=self.settings.data_coverage),
            stdout=subprocess.DEVNULL,
        )
        self.stack.callback(self.stop, process)
        return process

    def stop(self, process):
        process.terminate()
        assert process.wait(PATIENCE) == 0

    def run(self, executions, **variables):
        assert self.start("-E", executions, **variables).wait(PATIENCE) == 0

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.05)

    def instance(self, name="one"):
        return self.folder / name / "default"

    def entries(self, name="one"):
        return sorted(self.instance(name).glob("queue/id:*"))

    def opened_by(self, path):
        with contextlib.suppress(FileNotFoundError):
            return doors_opened(self.doors, path.read_bytes())
        return []

    def opened(self, name="one"):
        return {door for path in self.entries(name) for door in self.opened_by(path)}

    def stats(self):
        return read_stats(self.instance())

    @property
    def counters(self):
        return self.hub.tally().counters


@pytest.fixture
def bench(tmp_path_factory, doors, afl_folder):
    with contextlib.ExitStack() as stack:
        yield lambda **settings: Bench(
            tmp_path_factory.mktemp("bench"), ChannelSettings(**settings), doors, afl_folder, stack
        )
