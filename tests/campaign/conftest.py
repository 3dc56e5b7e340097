"""Real targets, and real campaigns on them through the command line."""

import contextlib
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from symfleet.campaign.summary import read_summary
from symfleet.concolic.warm import warm_engine

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
TEST_MARK = "SYMFLEET_TEST"
PATIENCE = 90


@pytest.fixture(scope="session")
def built(afl_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("targets")
    afl, symcc = afl_folder / "afl-clang-fast", BIN / "symfleet-cc"
    for compiler, source, variant, environment in (
        ([symcc], "gates", "symcc", {}),
        ([afl, "-DPERSISTENT"], "gates", "afl", {}),
        ([afl, "-DPERSISTENT"], "gates", "cmplog", {"AFL_LLVM_CMPLOG": "1"}),
        ([symcc], "chains", "symcc", {}),
        ([afl], "chains", "afl", {}),
        ([symcc], "keyword", "symcc", {}),
        ([afl], "keyword", "afl", {}),
    ):
        command = [*compiler, "-O1", HERE / f"{source}.c", "-o", folder / f"{source}.{variant}"]
        subprocess.run(command, env=os.environ | environment, check=True)
    warm_engine()
    return folder


class Lab:
    """One test's campaigns. Every process that they start carries its mark."""

    def __init__(self, folder, built, afl_folder):
        self.built = built
        self.out = folder / "out"
        self.seeds = folder / "seeds"
        self.seeds.mkdir()
        (self.seeds / "plain").write_bytes(b"x" * 68)
        self.environment = os.environ | {
            TEST_MARK: secrets.token_hex(8),
            "CHAINS": "3",
            "AFL_PATH": str(afl_folder),
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        }

    def command(self, verb, target, *options, afl=True, arguments=("@@",)):
        words = [BIN / "symfleet", verb, "-i", self.seeds, "-o", self.out, "--oversubscribe", "--np", 2]
        words += ["--afl-binary", self.built / f"{target}.afl"] if afl else []
        return [str(word) for word in (*words, *options, "--", self.built / f"{target}.symcc", *arguments)]

    def start(self, command):
        return subprocess.Popen(
            command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def finish(self, process, status=0):
        output = process.communicate(timeout=PATIENCE)[0]
        assert (process.returncode, "Traceback" in output) == (status, False), output
        return output

    def run(self, command, status=0):
        return self.finish(self.start(command), status)

    def wait_for(self, condition, process=None, seconds=PATIENCE):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert process is None or process.poll() is None, process.communicate()[0]
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return found

    def wait_for_entries(self, count, process):
        self.wait_for(lambda: len(self.entries()) >= count, process)

    def summary(self):
        return read_summary(self.out / "summary.json")

    def live(self):
        """The latest status, or None before the first."""
        path = self.out / ".symfleet/status.json"
        return read_summary(path) if path.exists() else None

    def entries(self, folder="symcc01/queue"):
        return sorted((self.out / folder).glob("id:*"))

    def prints(self, target, paths):
        """The lines that the program prints on these inputs."""
        runs = (
            subprocess.run([self.built / f"{target}.symcc", path], env=self.environment, capture_output=True)
            for path in paths
        )
        return {line for run in runs for line in run.stdout.decode().splitlines()}

    def check_all_links_found(self):
        entries = self.entries()
        assert [int(path.name[3:9]) for path in entries] == list(range(len(entries)))
        assert len({path.read_bytes() for path in entries}) == len(entries) == self.summary().published
        links = 16 * int(self.environment["CHAINS"])
        assert self.prints("chains", entries) == {f"link {number}" for number in range(links)}

    def processes(self, word=""):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                ours = process.environ().get(TEST_MARK) == self.environment[TEST_MARK]
                if ours and any(word in part for part in process.cmdline()):
                    found.append(process)
        return found

    def ranks(self):
        """By rank, without mpirun, whose command line holds theirs."""
        ranks = {}
        for process in self.processes("symfleet.fleet.rank"):
            with contextlib.suppress(psutil.Error, KeyError):
                ranks[int(process.environ()["OMPI_COMM_WORLD_RANK"])] = process
        return ranks


@pytest.fixture
def lab(tmp_path, built, afl_folder):
    made = Lab(tmp_path, built, afl_folder)
    yield made
    try:
        made.wait_for(lambda: not made.processes(), seconds=5)
    finally:
        for process in made.processes():
            process.kill()


@pytest.fixture(scope="session")
def unshare():
    """The start of a command that runs as root in namespaces of its own."""
    command = ["unshare", "--map-root-user", "--mount", "--net", "--uts"]
    if subprocess.run([*command, "true"]).returncode:
        pytest.skip("this machine allows no user namespaces")
    return command
