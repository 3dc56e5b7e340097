import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A job in the background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def afl_folder():
    """The checkout's own AFL++, which the workflow's rule builds if it is missing."""
    fuzzer = Path("results/tools/afl/afl-fuzz")
    if not (ROOT / fuzzer).exists():
        rules = ROOT / "workflow/rules/toolchain.smk"
        command = [sys.executable, "-m", "snakemake", "--snakefile", rules, "--cores", "all", fuzzer]
        subprocess.run(command, cwd=ROOT, check=True)
    return ROOT / fuzzer.parent
