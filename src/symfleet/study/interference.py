"""How much of a campaign's cores went to other processes.

Its own CPU time cannot tell: a campaign also leaves its cores idle when it waits for a hang or runs dry.
"""

import os
import re
from pathlib import Path

from symfleet.campaign.summary import Summary


class InterferenceMeter:
    def __init__(self) -> None:
        self.share: float | None = None
        """Between the first and the last observation."""
        self._first: tuple[float, float] | None = None

    def observe(self, summary: Summary) -> None:
        foreign = _busy_seconds(summary.cpus) - summary.cpu_seconds
        since, foreign_before = self._first = self._first or (summary.seconds, foreign)
        if summary.seconds > since:
            share = (foreign - foreign_before) / (summary.seconds - since) / len(summary.cpus)
            self.share = round(min(max(share, 0.0), 1.0), 3)


def _busy_seconds(cpus: list[int]) -> float:
    """Since boot, with what a hypervisor stole. psutil would not say which threads are offline."""
    ticks = 0
    for cpu, counts in re.findall(r"^cpu(\d+) (.+)$", Path("/proc/stat").read_text(), re.MULTILINE):
        if int(cpu) in cpus:
            user, nice, system, _idle, _iowait, irq, softirq, steal = map(int, counts.split()[:8])
            ticks += user + nice + system + irq + softirq + steal
    return ticks / os.sysconf("SC_CLK_TCK")
