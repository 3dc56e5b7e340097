"""Calls every kernel once, which compiles it into the cache."""

import math
import time
from collections import Counter

import numpy as np

from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.checksums import learn_fields, repair
from symfleet.concolic.jit import ZERO
from symfleet.concolic.ladder import Ladder, usual_rungs
from symfleet.concolic.operators import Op
from symfleet.concolic.records import mapped_record
from symfleet.concolic.rungs.rung import Job
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.sources.fragments import find_places
from symfleet.concolic.sources.magic import in_a_loop, next_mismatch
from symfleet.concolic.trace import TRACE
from symfleet.concolic.workspace import new_workspace


def precompile() -> None:
    """Sends the branch `byte == 1` down each rung by itself."""
    trace = mapped_record(TRACE)
    nodes = [(Op.INPUT, 8, 0, 0, 0, 0, 0, 0), (Op.CONST, 8, 0, 0, 0, 0, 0, 1), (Op.EQ, 1, 0, 0, 1, 2, 0, 0)]
    trace["nodes"][1:4] = nodes
    trace["events"][0]["node"] = 3
    trace["counts"]["nodes"], trace["counts"]["events"] = 4, 1
    settings = EngineSettings(solver_timeout=10)
    for rung in usual_rungs(settings, rationed=False):
        job = Job(
            new_workspace(0),
            trace,
            b"\0",
            BranchMap(),
            0,
            "diverse",
            time.monotonic(),
            math.inf,
            1,
            Counter(),
        )
        Ladder(settings, [rung]).climb(job)
    job.matching_positions()
    find_places(job.path, np.zeros((1, 2), np.int64))
    learn_fields(job.path)
    repair(job.path, np.zeros((1, 2), np.int64), 0, ZERO)
    job.branches.claim_digest(0)
    in_a_loop(job.path, 0)
    next_mismatch(job.path, 0, 0)


if __name__ == "__main__":
    precompile()
