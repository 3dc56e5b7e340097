"""Gathers the measured campaigns of a plan into the stored tables."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import msgspec

from symfleet.analysis.manifest import BuildNotes, Machine, Manifest, StudyNotes
from symfleet.analysis.stored import write_stored
from symfleet.build.plan import Build
from symfleet.build.variants import VARIANTS
from symfleet.campaign.layout import Layout
from symfleet.campaign.summary import read_summary
from symfleet.corpus.files import read_json
from symfleet.study import replay, source_coverage
from symfleet.study.attempts import Attempts, read_record
from symfleet.study.design import Design
from symfleet.study.machine import hardware_id
from symfleet.study.plan import Plan, Trial

_CURVE_STEPS = 200
_ENGINE_COUNTS = ("executions", "generated", "accepted")
Row = dict[str, object]


def collect(plan: Plan, folder: Path) -> None:
    collection = _Collection()
    trials = [collection.row(trial, plan.obstacle(trial)) for trial in plan.trials]
    studies = {trial.study: plan.config.studies[trial.study] for trial in plan.trials}
    builds = {(b.target.name, b.label): b for b in (trial.design.build for trial in plan.trials)}
    # These keys say where things are on one machine, and the tables may be published.
    config = msgspec.structs.replace(plan.config, studies=studies, afl=None, symcc=None, source_mirror=None)
    manifest = Manifest(
        name=plan.config.name,
        studies={name: StudyNotes(study.description, study.baselines) for name, study in studies.items()},
        builds=[_build_notes(build) for build in builds.values()],
        machines=collection.machines,
        versions={program: sorted(found) for program, found in collection.versions.items()},
        config=msgspec.to_builtins(config),
    )
    write_stored(
        folder, manifest, {"trials": trials, "curves": collection.curves, "faults": collection.faults}
    )


class _Collection:
    def __init__(self) -> None:
        self.curves: list[Row] = []
        self.faults: list[Row] = []
        self.machines: dict[str, Machine] = {}
        self.versions: defaultdict[str, set[str]] = defaultdict(set)
        self._measured: dict[str, Row] = {}

    def row(self, trial: Trial, obstacle: str | None) -> Row:
        design = trial.design
        attempts = Attempts(design.folder)
        failed = attempts.failed
        row: Row = {
            "study": trial.study,
            "target": design.build.target.name,
            "arm": design.arm,
            "setting": trial.setting,
            "np": design.np,
            "round": design.round,
            "status": "failed" if failed else "not_run",
            "seconds": design.seconds,
            "planted_faults": len(replay.planted_faults(design.build.target)) or None,
            "failed_attempts": len(failed),
            "reason": f"attempt {len(failed)}: {read_record(failed[-1]).failure}" if failed else obstacle,
            "build": _label(design.build),
            "campaign": design.name,
        }
        if obstacle or not attempts.is_finished:
            return row
        if design.name not in self._measured:
            self._measured[design.name] = self._measure(design, attempts.finished)
        if trial.source_coverage:
            file = design.folder / "source.json"
            row |= msgspec.structs.asdict(
                read_json(file, source_coverage.SourceCoverage, source_coverage.FORMAT)
            )
        return row | self._measured[design.name]

    def _measure(self, design: Design, out: Path) -> Row:
        record, summary = read_record(out), read_summary(Layout(out).summary)
        replayed = read_json(design.folder / "replay.json", replay.Replay, replay.FORMAT)
        self.machines[hardware := hardware_id(record.machine)] = record.machine
        for program, version in record.versions.items():
            self.versions[program].add(version)
        self.versions[f"source of the {design.arm} arm"].add(design.code[:12])
        self.curves += (
            {"campaign": design.name, "seconds": seconds, "edges": edges}
            for seconds, edges in replayed.sampled(design.seconds, _CURVE_STEPS)
        )
        planted = replay.planted_faults(design.build.target)
        found = {fault: replayed.faults[fault] for fault in planted if fault in replayed.faults}
        self.faults += ({"campaign": design.name, "fault": n, "seconds": time} for n, time in found.items())
        return {
            "status": "ok",
            "cpu_seconds": round(summary.cpu_seconds, 3),
            "total_edges": replayed.total_edges,
            "seed_edges": replayed.seed_edges,
            "edges": replayed.edges,
            "auc": round(replayed.auc(design.seconds), 3),
            "faults": len(found) if planted else None,
            "inputs": replayed.inputs,
            "crashes": summary.crashes,
            "hangs": summary.hangs,
            **{name: getattr(summary, name) for name in _ENGINE_COUNTS if design.arm != "afl"},
            "imported": summary.imported if design.arm == "hybrid" else None,
            "afl_executions": summary.afl_executions if summary.afl else None,
            "elapsed_seconds": round(summary.seconds, 3),
            "stop_reason": summary.stop_reason,
            "physical_cores": summary.physical_cores,
            "interference": record.interference,
            "started": record.started,
            "hardware": hardware,
            "binaries": " ".join(f"{role}:{digest[:12]}" for role, digest in summary.binaries.items()),
        }


def _label(build: Build) -> str:
    """Names the AFL++ binary that edges are counted on, which is the same whatever the engine."""
    return replace(build, symcc=None).label or "default"


def _build_notes(build: Build) -> BuildNotes:
    return BuildNotes(
        target=build.target.name,
        build=_label(build),
        packages=", ".join(f"{package.name} {package.version}" for package in build.target.packages),
        digests={variant: build.digest(variant) for variant in VARIANTS},
        faults=replay.planted_faults(build.target),
    )
