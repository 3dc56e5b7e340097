"""One rank of a fleet. `python -m symfleet.fleet.rank PLAN` is what a campaign's own mpirun starts."""

import functools
import os
import pickle
import sys
import traceback
from collections import Counter
from pathlib import Path

import mpi4py

from symfleet.fleet.plan import Plan
from symfleet.fleet.roles import ROOT, assign_groups

mpi4py.rc.thread_level = "serialized"

from mpi4py import MPI  # noqa: E402

from symfleet.fleet.link import Link  # noqa: E402

__all__ = ["MPI", "serve"]

_DRAIN_SECONDS = 1.0


def serve(plan: Plan, world: MPI.Intracomm) -> bool:
    """Play this rank's role. Returns False if the job must be aborted, since some rank may not stop."""
    try:
        return _play_role(plan, world)
    except Exception:
        # A rank that merely exited would wait in MPI_Finalize, and the others for it.
        traceback.print_exc()
        world.Abort(1)


def _play_role(plan: Plan, world: MPI.Intracomm) -> bool:
    rank = world.rank
    groups = assign_groups(world.size, plan.masters)
    counters: Counter[str] = Counter()
    link = Link(world, groups, counters)
    if plan.rank_cpus:
        os.sched_setaffinity(0, plan.rank_cpus[rank])
    orderly = True
    if rank in groups:
        from symfleet.fleet.master_loop import serve_as_deputy, serve_as_root

        if rank == ROOT:
            orderly = serve_as_root(plan, link, groups, counters)
        else:
            serve_as_deputy(plan, link, groups[rank], counters)
    else:
        # Only here, since it imports NumPy.
        from symfleet.fleet.explorer import Explorer
        from symfleet.fleet.worker_loop import serve_as_worker

        plan.host_scratch.mkdir(mode=0o700, exist_ok=True)
        serve_as_worker(functools.partial(Explorer, plan, rank), link, counters)
    link.drain(_DRAIN_SECONDS)
    return orderly


if __name__ == "__main__":
    # The campaign ends the job once the root has posted its last status, whoever is still in Finalize.
    serve(pickle.loads(Path(sys.argv[1]).read_bytes()), MPI.COMM_WORLD)
