"""One finished campaign's rows of the stored tables."""

from collections import Counter
from typing import Any, NamedTuple

import msgspec

from symfleet.campaign.layout import Layout
from symfleet.campaign.summary import Summary, read_summary
from symfleet.corpus.files import read_json
from symfleet.study import data_coverage, replay, source_coverage, triage_cost
from symfleet.study.attempts import Attempts, Record
from symfleet.study.design import Design
from symfleet.study.machine import hardware_id
from symfleet.study.parts import part_folders

Row = dict[str, Any]
_CURVE_STEPS = 200
_ENGINE_COUNTS = ("executions", "generated", "accepted", "workers")
# The names of these counters hold free text.
_UNSTORED_COUNTERS = ("silence.", "unmodelled.")
_FURTHER: dict[str, tuple[type[msgspec.Struct], int]] = {
    "source": (source_coverage.SourceCoverage, source_coverage.FORMAT),
    "triage": (triage_cost.TriageCost, triage_cost.FORMAT),
    "data": (data_coverage.DataCoverage, data_coverage.FORMAT),
}


class Measured(NamedTuple):
    trial: Row
    others: dict[str, list[Row]]
    """By table."""


def measured(design: Design, record: Record) -> Measured:
    parts = [read_summary(Layout(out).summary) for out in part_folders(Attempts(design.folder).finished)]
    replayed = read_json(design.folder / "replay.json", replay.Replay, replay.FORMAT)
    planted = replay.planted_faults(design.build.target)
    found = {fault: replayed.faults[fault] for fault in planted if fault in replayed.faults}
    counters = sum((Counter(part.counters) for part in parts), Counter[str]())
    trial = _summed(parts) | {
        "status": "ok",
        "total_edges": replayed.total_edges,
        "seed_edges": replayed.seed_edges,
        "edges": replayed.edges,
        "auc": round(replayed.auc(design.seconds), 3),
        "faults": len(found) if planted else None,
        "inputs": replayed.inputs,
        "interference": record.interference,
        "started": record.started,
        "hardware": hardware_id(record.machine),
    }
    others: dict[str, list[Row]] = {
        "curves": [{"seconds": t, "edges": n} for t, n in replayed.sampled(design.seconds, _CURVE_STEPS)],
        "faults": [{"fault": fault, "seconds": seconds} for fault, seconds in found.items()],
        "counters": [{name: n for name, n in counters.items() if not name.startswith(_UNSTORED_COUNTERS)}],
    }
    return Measured(
        trial, {table: [{"campaign": design.name} | row for row in rows] for table, rows in others.items()}
    )


def further_columns(design: Design, measurements: tuple[str, ...]) -> Row:
    files = (
        read_json(design.folder / f"{name}.json", *_FURTHER[name])
        for name in _FURTHER
        if name in measurements
    )
    return {column: value for file in files for column, value in msgspec.structs.asdict(file).items()}


def _summed(parts: list[Summary]) -> Row:
    first = parts[0]
    counts = ["crashes", "hangs", "physical_cores", *(_ENGINE_COUNTS if first.arm != "afl" else ())]
    counts += ["imported"] * (first.arm == "hybrid") + ["afl_executions"] * bool(first.afl)
    row: Row = {name: sum(getattr(part, name) for part in parts) for name in counts}
    row |= {
        "parts": len(parts),
        "afl_instances": sum(len(part.afl) for part in parts),
        "cpu_seconds": round(sum(part.cpu_seconds for part in parts), 3),
        "elapsed_seconds": round(max(part.seconds for part in parts), 3),
        "stop_reason": max(parts, key=lambda part: part.seconds).stop_reason,
        "binaries": " ".join(f"{role}:{digest[:12]}" for role, digest in first.binaries.items()),
    }
    if first.afl:
        row |= {"main_executions": first.afl[0].executions, "main_queue": first.afl[0].queue}
    # The maps of separate campaigns cannot be added up, and an instance has none until it has run its seeds.
    if len(parts) == 1 and (plain := [fuzzer for fuzzer in first.afl if fuzzer.plain_map and fuzzer.edges]):
        best = max(plain, key=lambda fuzzer: fuzzer.edges)
        row |= {"stats_edges": best.edges, "stats_total_edges": best.total_edges}
    return row
