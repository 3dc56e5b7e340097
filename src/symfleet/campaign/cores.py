"""Claiming hardware threads, so that campaigns on one machine never share any."""

import contextlib
import logging
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from symfleet.corpus.filesystem import try_lock
from symfleet.errors import SymfleetError

_TOPOLOGY = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
_LOCK = "/tmp/.symfleet-cpu{}.lock"
_RETRY_SECONDS = 0.2
_log = logging.getLogger(__name__)


class Claim(NamedTuple):
    cpus: list[int]
    """One for each of np. They repeat only in an oversubscribed campaign."""
    locks: list[int]


def allowed_cpus() -> list[int]:
    """Sibling threads stand together, so every arm gets whole cores as far as np allows."""
    return sorted(os.sched_getaffinity(0), key=lambda cpu: (_core_of(cpu), cpu))


def physical_cores(cpus: Iterable[int]) -> int:
    return len({_core_of(cpu) for cpu in cpus})


def check_np(np: int) -> None:
    if np > (available := len(os.sched_getaffinity(0))):
        raise SymfleetError(
            f"np is {np}, and this process may use {available} hardware threads. "
            "Lower np, or for a test that measures nothing pass --oversubscribe."
        )


@contextlib.contextmanager
def claim_cpus(np: int, *, shared: bool) -> Iterator[Claim]:
    """Waits while other campaigns hold too many. A `shared` claim takes no locks and heeds none."""
    cpus = allowed_cpus()
    if shared:
        yield Claim([cpus[index % len(cpus)] for index in range(np)], [])
        return
    check_np(np)
    claim = _try_claim(cpus, np)
    if claim is None:
        _log.warning("waiting for %d free cores, since other campaigns are using this machine", np)
    while claim is None:
        time.sleep(_RETRY_SECONDS)
        claim = _try_claim(cpus, np)
    try:
        yield claim
    finally:
        _release(claim)


@contextlib.contextmanager
def confined(cpus: Iterable[int]) -> Iterator[None]:
    """Confine this thread, and so every process that it starts meanwhile."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cpus)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def _try_claim(cpus: list[int], np: int) -> Claim | None:
    claim = Claim([], [])
    for cpu in cpus:
        lock = _open_lock(cpu)
        if not try_lock(lock):
            os.close(lock)
            continue
        claim.cpus.append(cpu)
        claim.locks.append(lock)
        if len(claim.cpus) == np:
            return claim
    _release(claim)
    return None


def _open_lock(cpu: int) -> int:
    """One file for all users. Another user's file in a sticky folder opens only without O_CREAT."""
    path = _LOCK.format(cpu)
    try:
        return os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    except FileNotFoundError:
        lock = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_CREAT)
        os.fchmod(lock, 0o444)
        return lock


def _release(claim: Claim) -> None:
    for lock in claim.locks:
        os.close(lock)


def _core_of(cpu: int) -> int:
    """The first of its sibling threads."""
    path = Path(_TOPOLOGY.format(cpu))
    return int(path.read_text().replace("-", ",").split(",")[0]) if path.exists() else cpu
