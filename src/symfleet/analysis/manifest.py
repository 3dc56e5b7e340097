"""`study.json`: what the stored tables cannot say about themselves. Importing this does not import pandas."""

from typing import Any

import msgspec

FORMAT = 1
"""Of `study.json` and the tables beside it."""
DEFAULT_SETTING = "default"
FAIR_INTERFERENCE = 0.15
"""The share of a campaign's cores that other processes can take before it counts as starved."""


class Baseline(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Each cell is compared with the cell that has these values and is otherwise the same."""

    arm: str | None = None
    setting: str | None = None
    np: int | None = None


class StudyNotes(msgspec.Struct, frozen=True):
    description: str
    baselines: tuple[Baseline, ...]


class BuildNotes(msgspec.Struct, frozen=True):
    target: str
    build: str
    packages: str
    digests: dict[str, str]
    """Of each variant's inputs."""
    faults: tuple[int, ...] = ()
    """The numbers of the planted faults."""


class Machine(msgspec.Struct, frozen=True):
    processor: str
    threads: int
    cores: int
    memory_gib: int
    system: str


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str
    studies: dict[str, StudyNotes]
    builds: list[BuildNotes] = []
    machines: dict[str, Machine] = {}
    """By the `hardware` column of trials.csv."""
    versions: dict[str, list[str]] = {}
    """Every version of each program that some campaign ran with."""
    config: dict[str, Any] = {}
