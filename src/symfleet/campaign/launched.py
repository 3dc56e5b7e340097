"""A campaign under the user's own mpirun or srun, where every rank runs the same command.

Rank 0 supervises, with the root master in a thread. np is the number of ranks, and the launcher has placed
them. In a hybrid, some ranks on rank 0's host give their places to AFL++ and sleep.
"""

import contextlib
import dataclasses
import os
import signal
import socket
import threading
import time
from pathlib import Path

import msgspec

from symfleet.campaign.allocation import Allocation, hybrid_split
from symfleet.campaign.checks import check_files
from symfleet.campaign.folder import take_folder
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import Summary
from symfleet.campaign.supervisor import Listener, Supervisor
from symfleet.campaign.warden import Warden
from symfleet.channel.libraries import build_libraries
from symfleet.concolic.warm import warm_engine
from symfleet.corpus.files import explained
from symfleet.corpus.filesystem import try_lock
from symfleet.errors import SymfleetError
from symfleet.fleet.plan import Plan
from symfleet.fleet.rank import MPI, serve
from symfleet.fleet.roles import ROOT, masters_among

_NAP_SECONDS = 0.01
_JOIN_SECONDS = 2.0


def run_launched(settings: CampaignSettings, out: Path, listener: Listener | None) -> Summary | None:
    """Returns the summary on rank 0, and None on the others."""
    world = MPI.COMM_WORLD
    if world.size == 1:
        raise SymfleetError(
            "the launcher started several tasks, but MPI sees one. With srun, pass --mpi=pmix; "
            "with mpirun, use the one that belongs to the MPI library that mpi4py loads."
        )
    places = world.gather((socket.gethostname(), sorted(os.sched_getaffinity(0))))
    if places is None:
        _follow(world)
        return None
    settings = msgspec.structs.replace(settings, np=world.size)
    allocation, lenders = _allocate(settings, places)
    root = _RootThread(world, lenders)
    try:
        with explained():
            check_files(settings)
            with take_folder(settings, out) as folder:
                if spent := folder.spent(settings.seconds):
                    return spent
                if settings.engine.engine == "builtin":
                    warm_engine()
                build_libraries(settings.channel_in_use)
                return Supervisor(settings, folder, allocation, listener).run(root.launch, [])
    finally:
        root.dismiss()


def abort_if_stuck(status: int) -> None:
    """MPI's orderly end waits for every rank, so a job with a rank that hangs must be aborted."""
    if _RootThread.stuck:
        MPI.COMM_WORLD.Abort(status or 1)


def _allocate(
    settings: CampaignSettings, places: list[tuple[str, list[int]]]
) -> tuple[Allocation, list[int]]:
    host = places[ROOT][0]
    cpus = [own for _, own in places]
    if settings.arm != "hybrid" or settings.attachment:
        masters = 1 if settings.attachment else masters_among(len(places), settings.fleet.workers_per_master)
        return Allocation(ranks=cpus, masters=masters), []
    local = [rank for rank, (name, _) in enumerate(places) if name == host and rank != ROOT]
    lenders = local[: len(places) - hybrid_split(settings, len(places))[1]]
    afl = [cpus[rank] for rank in lenders] or [cpus[ROOT]]
    ranks = [own for rank, own in enumerate(cpus) if rank not in lenders]
    return Allocation(afl, ranks, 1, settings.fleet.adaptive and len(local) == len(places) - 1), lenders


class _RootThread:
    stuck = False

    def __init__(self, world: MPI.Intracomm, lenders: list[int]) -> None:
        self.pids: list[int] = []
        self._world = world
        self._lenders = lenders
        self._thread: threading.Thread | None = None
        self._told = False
        self._orderly = False

    def launch(self, plan: Plan, _: Warden) -> "_RootThread":
        plan = dataclasses.replace(plan, rank_cpus=[])
        self._told = True
        _announce(self._world, (plan, self._lenders))
        self._orderly = True
        if blind := [name for name in self._world.gather(None) or [] if name]:
            self._world.bcast(False)
            raise SymfleetError(
                f"{plan.state.parent} is not shared with {', '.join(sorted(set(blind)))}, or its locks "
                "are not. Put the output folder on a file system with working locks that all hosts mount "
                "at that path."
            )
        self._world.bcast(True)
        self._orderly = False
        self._thread = threading.Thread(
            target=self._serve, args=(plan, _fleet_of(self._world, self._lenders)), daemon=True
        )
        self._thread.start()
        return self

    def death(self) -> str | None:
        return None if self._thread and self._thread.is_alive() else "the root master has ended."

    def close(self) -> None:
        if self._thread:
            self._thread.join(_JOIN_SECONDS)

    def dismiss(self) -> None:
        if not self._told:
            _announce(self._world, None)
        elif not self._orderly:
            _RootThread.stuck = True
        elif self._thread:
            for rank in self._lenders:
                self._world.send(None, rank)

    def _serve(self, plan: Plan, fleet: MPI.Intracomm) -> None:
        self._orderly = serve(plan, fleet)


def _follow(world: MPI.Intracomm) -> None:
    # Rank 0 gets the same signal, and stops everyone in order.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    if (order := _await_root(world)) is None:
        return
    plan, lenders = order
    world.gather(None if _sees_locked_folder(plan) else socket.gethostname())
    if not world.bcast(None):
        return
    fleet = _fleet_of(world, lenders)
    if world.rank in lenders:
        _await_root(world)
        return
    with Warden([plan.host_scratch]) as warden:
        os.environ.update(warden.environment)
        serve(plan, fleet)


def _sees_locked_folder(plan: Plan) -> bool:
    """Whether this host sees the epoch that rank 0 has just begun, and the lock that it holds."""
    with contextlib.suppress(OSError), (plan.state / "lock").open("r+b") as lock:
        return (plan.state / "epochs" / str(plan.epoch)).is_dir() and not try_lock(lock.fileno())
    return False


def _fleet_of(world: MPI.Intracomm, lenders: list[int]) -> MPI.Intracomm:
    return MPI.Intracomm(world.Split(int(world.rank in lenders), world.rank))


def _announce(world: MPI.Intracomm, order: tuple[Plan, list[int]] | None) -> None:
    for rank in range(1, world.size):
        world.send(order, rank)


def _await_root(world: MPI.Intracomm) -> tuple[Plan, list[int]] | None:
    while not world.iprobe(ROOT):
        time.sleep(_NAP_SECONDS)
    order: tuple[Plan, list[int]] | None = world.recv(source=ROOT)
    return order
