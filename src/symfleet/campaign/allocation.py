"""How a campaign's hardware threads are shared among AFL++ instances, masters and workers."""

from dataclasses import dataclass, field

from symfleet.campaign.cores import allowed_cpus
from symfleet.campaign.settings import CampaignSettings
from symfleet.fleet.roles import masters_among

SHARED_MASTER_NP = 32
"""Up to this np the master of `explore` sleeps so much that it gets no core of its own."""


@dataclass(frozen=True)
class Allocation:
    """The threads that each process may run on."""

    afl: list[list[int]] = field(default_factory=list)
    ranks: list[list[int]] = field(default_factory=list)
    masters: int = 0
    parking: bool = False

    @property
    def workers(self) -> int:
        return len(self.ranks) - self.masters

    @property
    def most_instances(self) -> int:
        """AFL++ instances, when every worker that can be parked is."""
        return len(self.afl) + (self.workers if self.parking else 0)

    @property
    def cpus(self) -> list[int]:
        return sorted({cpu for cpus in (*self.afl, *self.ranks) for cpu in cpus})


def hybrid_split(settings: CampaignSettings, np: int) -> tuple[int, int]:
    """The numbers of AFL++ instances and of ranks."""
    instances = min(settings.fleet.afl_instances or np // 2, max(1, np - 2))
    ranks = max(2, np - instances)
    spare = max(0, ranks - 1 - (settings.fleet.max_workers or ranks))
    return instances + spare, ranks - spare


def allocate(settings: CampaignSettings, cpus: list[int]) -> Allocation:
    np, own, every = len(cpus), [[cpu] for cpu in cpus], sorted(set(cpus))
    if settings.arm == "afl":
        return Allocation(afl=own)
    if settings.arm == "hybrid" and settings.attachment is None:
        instances, ranks = hybrid_split(settings, np)
        rest = own[instances:]
        return Allocation(
            own[:instances], rest if len(rest) == ranks else [every, *rest], 1, settings.fleet.adaptive
        )
    if settings.attachment:
        # The user's AFL++ has bound itself to cores of its own choice, so placing is left to the kernel.
        return Allocation(ranks=[allowed_cpus()] * (np + 1), masters=1)
    per_master = settings.fleet.workers_per_master
    if np <= min(SHARED_MASTER_NP, per_master):
        return Allocation(ranks=[every, *own], masters=1)
    return Allocation(ranks=own, masters=masters_among(np, per_master))
