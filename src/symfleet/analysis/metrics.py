"""What can be compared between two cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symfleet.analysis.cells import Rounds, quotient
from symfleet.analysis.declared import MetricName
from symfleet.analysis.statistics import Sample

BETTER, WORSE = "better", "worse"


class Metric(NamedTuple):
    label: str
    values: Callable[[Rounds], Sample] | None = None
    """Without this, it is the column of trials.csv that has its name."""
    digits: int = 0
    total: str | None = None
    """The column that makes it a percentage."""
    within_build: bool = False
    words: tuple[str, str] = (BETTER, WORSE)
    """For more of it, and for less."""


def _duplicates(rounds: Rounds) -> Sample:
    """Of the finds that workers report, those that another had already made."""
    counts = (rounds.counter(f"funnel.{name}") for name in ("duplicate_stale_map", "reported"))
    return np.asarray(100 * quotient(*counts))


def _validated(rounds: Rounds) -> Sample:
    counts = (rounds.counter(f"domain.{name}") for name in ("validated", "solver_queries"))
    return np.asarray(100 * quotient(*counts))


_NEUTRAL = ("higher", "lower")
METRICS: dict[MetricName, Metric] = {
    "edges": Metric("final edges", total="total_edges", within_build=True),
    "auc": Metric("edge AUC", within_build=True),
    "stats_edges": Metric("fuzzer_stats edges", total="stats_total_edges", within_build=True),
    "lines": Metric("lines", total="total_lines"),
    "branches": Metric("branches", total="total_branches"),
    "faults": Metric("faults found", digits=1, total="planted_faults"),
    "time_to_common": Metric("seconds to common edges", digits=1, within_build=True, words=(WORSE, BETTER)),
    "throughput": Metric(
        "inputs a second", lambda r: quotient(r["generated"], r["elapsed_seconds"]), words=_NEUTRAL
    ),
    "generated": Metric("inputs generated", words=_NEUTRAL),
    "accepted": Metric("inputs accepted", words=_NEUTRAL),
    "accepted_per_cpu_hour": Metric(
        "accepted per CPU hour", lambda r: 3600 * quotient(r["accepted"], r["cpu_seconds"]), words=_NEUTRAL
    ),
    "duplicate_percent": Metric("duplicate finds (%)", _duplicates, digits=1, words=_NEUTRAL),
    "data_slots": Metric("data coverage", digits=1, within_build=True),
    "data_auc": Metric("data coverage AUC", within_build=True),
    "domain_queries": Metric(
        "domain queries", lambda r: r.counter("domain.solver_queries"), 1, words=_NEUTRAL
    ),
    "domain_milliseconds": Metric(
        "domain time (ms)", lambda r: r.counter("domain.solver_time_us") / 1000, 1, words=_NEUTRAL
    ),
    "domain_validated_percent": Metric("validated per query (%)", _validated, digits=1, words=_NEUTRAL),
    "domain_fallbacks": Metric(
        "full-formula fallbacks", lambda r: r.counter("domain.fallbacks"), 1, words=_NEUTRAL
    ),
}


def values(metric: MetricName, rounds: Rounds) -> Sample:
    if metric == "time_to_common":
        return np.full(len(rounds), np.nan)
    derive = METRICS[metric].values
    return derive(rounds) if derive else rounds[metric]


def percentages(metric: MetricName, rounds: Rounds) -> Sample:
    total = METRICS[metric].total
    return np.asarray(100 * quotient(values(metric, rounds), rounds[total] if total else np.nan))


@dataclass(frozen=True)
class Pairs:
    arm: Sample
    baseline: Sample
    total: float
    """What both are a share of, or NaN."""


def paired(metric: MetricName, arm: Rounds, baseline: Rounds) -> Pairs | None:
    """The rounds in which both have a value. None if there are none, or if the two do not compare."""
    kind = METRICS[metric]
    if (kind.within_build and arm.build != baseline.build) or not (both := arm.paired_with(baseline)):
        return None
    if metric == "time_to_common":
        # What both campaigns of a round reached: neither is censored, and swapping them changes no goal.
        common = np.minimum(*(rounds["edges"] for rounds in both))
        one, other = (rounds.times_to(common) for rounds in both)
    else:
        one, other = (values(metric, rounds) for rounds in both)
    if not (known := np.isfinite(one + other)).any():
        return None
    totals = {float(total) for rounds in both for total in rounds[kind.total][known]} if kind.total else set()
    return Pairs(one[known], other[known], totals.pop() if len(totals) == 1 else np.nan)
