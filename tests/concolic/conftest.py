import functools
import subprocess
import sys
from collections import deque
from pathlib import Path

import pytest

from symfleet.compiler.llvm import llvm_tool
from symfleet.concolic.engine import Engine
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.warm import warm_engine
from symfleet.program import Outcome

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="session", autouse=True)
def _warm():
    warm_engine()


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """compiled(source, *flags) is that program built by symfleet-cc, or by plain clang if `native`."""

    @functools.cache
    def build(source, *flags, native=False):
        cxx = str(source).endswith(".cpp")
        ours = Path(sys.executable).with_name("symfleet-c++" if cxx else "symfleet-cc")
        compiler = llvm_tool("clang++" if cxx else "clang") if native else ours
        binary = tmp_path_factory.mktemp("program") / "program"
        subprocess.run([compiler, "-w", PROGRAMS / source, "-o", binary, *flags, "-lm"], check=True)
        return binary

    return build


@pytest.fixture
def find_crash(tmp_path):
    """A generational search at effort 0, which has no luck to rely on. Gives the crashing input, or None."""

    def search(program, seed, runs=400):
        with Engine(program, EngineSettings(solver_timeout=50), tmp_path, seed=1) as engine:
            assert engine.observe(seed, 5)[0] is Outcome.OK
            pending, seen = deque([seed]), {seed}
            for _ in range(runs):
                if not pending:
                    break
                for candidate in engine.explore(pending.popleft()).candidates:
                    if candidate.data not in seen:
                        if engine.observe(candidate.data, 5)[0] is Outcome.CRASH:
                            return candidate.data
                        seen.add(candidate.data)
                        pending.append(candidate.data)
        return None

    return search
