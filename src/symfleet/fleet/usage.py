"""CPU time, counted over whole process trees, since a fork server's runs are no one's waited-for children."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable

import psutil


def tree_cpu_seconds(roots: Iterable[int]) -> dict[int, float]:
    """For each process: its own time, its living descendants', and that of all that they have reaped."""
    children = defaultdict(list)
    own = {}
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error), (process := psutil.Process(pid)).oneshot():
            times = process.cpu_times()
            own[pid] = times.user + times.system + times.children_user + times.children_system
            children[process.ppid()].append(pid)

    def total(pid: int) -> float:
        return own.get(pid, 0.0) + sum(map(total, children[pid]))

    return {pid: total(pid) for pid in roots}
