"""What a campaign tells its ranks, and what the root master tells the campaign."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from symfleet.channel.log import Sender
from symfleet.concolic.settings import EngineSettings
from symfleet.fleet.settings import FleetSettings
from symfleet.program import Program


@dataclass(frozen=True, kw_only=True)
class Plan:
    program: Program
    afl_program: Program | None
    engine: EngineSettings
    fleet: FleetSettings
    seed: int
    tokens: Sequence[bytes] = ()
    compass: bytes = b""
    """For directed mode. It stays pickled, so that masters need no NumPy."""

    state: Path
    """The shared folder of the store and the journal."""
    epoch: int
    seeds: Path
    peer: Path
    """The folder of the concolic queue, crashes and hangs."""
    fuzzers: list[Path]
    """The AFL++ instances whose queues are read, those not yet started included."""
    attached: bool
    channel: Sender | None = None
    """Takes each entry of the concolic queue to the running instances."""
    logs: Path
    value_profile: Path | None = None
    """The shared folder of the value domains, if they are on."""

    masters: int
    workers: int
    rank_cpus: list[list[int]]
    """Empty where the user's launcher has placed the ranks."""
    parking_beside: int
    """The number of AFL++ instances that parked workers would join, or 0 for no parking."""

    time_zero: float
    """The campaign's first launch, on the monotonic clock of the root's host."""
    seconds: float | None

    mailbox: Path
    """A folder on the root's host, through which the campaign and the root master talk."""
    host_scratch: Path
    """A folder of this name is made on every host."""

    @property
    def status_file(self) -> Path:
        return self.mailbox / "fleet.json"

    @property
    def stop_file(self) -> Path:
        return self.mailbox / "stop"


class FleetStatus(msgspec.Struct, kw_only=True):
    counters: dict[str, int] = {}
    """Of this epoch. The other fields span all epochs."""
    kept: dict[str, int] = {}
    edges: int = 0
    deepest: int = 0
    seconds_to_target: dict[str, float] = {}
    waiting: int = 0
    parked: list[int] = []
    bad_seeds: dict[str, str] = {}
    silent_workers: list[int] = []
    stop_reason: str | None = None
    failure: str | None = None
    finished: bool = False
