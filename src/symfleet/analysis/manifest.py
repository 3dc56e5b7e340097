"""`study.json`: what the stored tables cannot say about themselves. Importing this does not import pandas."""

from typing import Any

import msgspec

from symfleet.analysis.declared import Analysis, Baseline, Claim, Family, MetricName

FORMAT = 1
"""Of `study.json` and the tables beside it."""
FAIR_INTERFERENCE = 0.15
"""The share of a campaign's cores that other processes can take before it counts as starved."""


class SettingNotes(msgspec.Struct, frozen=True, omit_defaults=True):
    description: str = ""
    like: str | None = None
    group: str | None = None
    counter: str | None = None


class StudyNotes(msgspec.Struct, frozen=True, kw_only=True):
    description: str
    settings: dict[str, SettingNotes]
    baselines: tuple[Baseline, ...]
    analyses: tuple[Analysis, ...]
    metrics: tuple[MetricName, ...]
    family: Family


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
    claims: dict[str, Claim] = {}
    claimed_with: str = ""
    """What the claims were first measured with."""
    builds: list[BuildNotes] = []
    machines: dict[str, Machine] = {}
    """By the `hardware` column of trials.csv."""
    versions: dict[str, list[str]] = {}
    """Every version of each program that some campaign ran with."""
    config: dict[str, Any] = {}
