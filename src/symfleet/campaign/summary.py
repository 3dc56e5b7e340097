"""What a campaign did, as `summary.json` holds it and `symfleet status` shows it."""

from pathlib import Path

import msgspec

from symfleet.campaign.settings import Arm
from symfleet.corpus.files import read_json

FORMAT = 1
RUNNING = "running"
KILLED = "killed"


class AflInstance(msgspec.Struct, kw_only=True):
    """One instance, by its own `fuzzer_stats`."""

    name: str
    options: list[str] = []
    plain_map: bool = True
    """Whether its edges are those of the campaign's AFL++ binary. laf-intel and data coverage add others."""
    state: str = RUNNING
    """`running`, `paused`, `stopped`, or `died: ` and the reason."""
    executions: int = 0
    edges: int = 0
    total_edges: int = 0
    queue: int = 0
    crashes: int = 0
    hangs: int = 0
    stability: float = 100.0


class Summary(msgspec.Struct, kw_only=True):
    """Times and counts span all resumes."""

    format: int = FORMAT
    arm: Arm
    np: int
    stop_reason: str = RUNNING
    """`time`, `dry`, `items`, `interrupted` or `failed`; a status may also say `running` or `killed`."""
    epoch: int = 1
    seconds: float = 0.0
    budget: float | None = None
    cpu_seconds: float = 0.0
    executions: int = 0
    """Runs of the program under the engine. AFL++'s runs are `afl_executions`."""
    generated: int = 0
    """Candidates that the engine made."""
    reported: int = 0
    """Those that were new to their worker's copy of the coverage map."""
    accepted: int = 0
    """Those that were new to the master's map too, and were kept."""
    published: int = 0
    """Entries in the concolic queue: the accepted inputs that neither crash nor hang."""
    scanned: int = 0
    """Published inputs that an AFL++ instance has run."""
    imported: int = 0
    """Published inputs that an AFL++ instance has taken into its queue."""
    crashes: int = 0
    hangs: int = 0
    edges: int = 0
    """The most that the master or one AFL++ instance has seen. A study counts by replay instead."""
    total_edges: int = 0
    afl_executions: int = 0
    deepest_generation: int = 0
    """The longest chain of concolic finds, each made from the one before."""
    seconds_to_target: dict[str, float | None] = {}
    """In directed mode, when an input first reached each target, or None if none has."""
    masters: int = 0
    workers: int = 0
    parked: int = 0
    waiting: int = 0
    """Work items in the root master's queue."""
    cpus: list[int] = []
    physical_cores: int = 0
    binaries: dict[str, str] = {}
    """The SHA-256 of each binary, by its role."""
    afl: list[AflInstance] = []
    counters: dict[str, int] = {}
    """The fleet's and the engine's counts. Names are dotted; times end in `_ns`."""
    warnings: list[str] = []


def read_summary(path: Path) -> Summary:
    return read_json(path, Summary, FORMAT)
