"""A campaign's data coverage, by replay: a slot for each length of match at each memcmp or its kin."""

from dataclasses import replace
from pathlib import Path

import msgspec

from symfleet.build.plan import Build
from symfleet.channel.libraries import library
from symfleet.study.replay import replay

FORMAT = 1


class DataCoverage(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    data_slots: int
    data_auc: float


def measure(build: Build, out: Path, budget: float) -> DataCoverage:
    """The library's slots lie beside the program's edges, so they are what it adds to the count."""
    target, binary = build.target, build.binary("afl")
    preloaded = replace(
        target, environment=target.environment | {"LD_PRELOAD": str(library("data_coverage"))}
    )
    edges, both = (replay(each, binary, out, budget) for each in (target, preloaded))
    return DataCoverage(
        data_slots=max(0, both.edges - edges.edges),
        data_auc=max(0.0, round(both.auc(budget) - edges.auc(budget), 3)),
    )
