"""Calls every kernel once, which compiles it into the cache."""

import time
from collections import Counter

import numpy as np

from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.ladder import Ladder, usual_rungs
from symfleet.concolic.operators import Op
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.trace import TRACE


def precompile() -> None:
    """Sends the branch `byte == 1` down each rung by itself."""
    trace = np.zeros(1, TRACE)[0]
    nodes = [(Op.INPUT, 8, 0, 0, 0, 0, 0, 0), (Op.CONST, 8, 0, 0, 0, 0, 0, 1), (Op.EQ, 1, 0, 0, 1, 2, 0, 0)]
    trace["nodes"][1:4] = nodes
    trace["events"][0]["node"] = 3
    trace["counts"]["nodes"], trace["counts"]["events"] = 4, 1
    for rung in usual_rungs(EngineSettings(solver_timeout=10), rationed=False):
        Ladder([rung], BranchMap(), 0).climb(trace, b"\0", 0, time.monotonic(), float("inf"), Counter())


if __name__ == "__main__":
    precompile()
