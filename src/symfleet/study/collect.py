"""Gathers the campaigns of a plan into the stored tables."""

from collections import defaultdict
from dataclasses import replace

import msgspec

from symfleet.analysis.manifest import BuildNotes, Machine, Manifest
from symfleet.analysis.stored import read_stored, write_stored
from symfleet.build.plan import Build
from symfleet.build.variants import VARIANTS
from symfleet.study.attempts import Attempts, read_record
from symfleet.study.design import Design
from symfleet.study.plan import Plan
from symfleet.study.replay import planted_faults
from symfleet.study.rows import Row, further_columns, measured
from symfleet.study.trials import Trial


def collect(plan: Plan) -> None:
    collection = _Collection(plan)
    trials = [collection.row(trial) for trial in plan.trials]
    studies = {trial.cell.study: plan.config.studies[trial.cell.study] for trial in plan.trials}
    builds = {(b.target.name, b.label): b for b in (trial.design.build for trial in plan.trials)}
    # These keys say where things are on one machine, and the tables may be published.
    private = dict.fromkeys(("afl", "symcc", "source_mirror"))
    config = msgspec.structs.replace(plan.config, studies=studies, claims={}, claimed_with="", **private)
    manifest = Manifest(
        name=plan.config.name,
        studies={name: study.notes() for name, study in studies.items()},
        claims=plan.claims,
        claimed_with=plan.config.claimed_with if plan.claims else "",
        builds=[_build_notes(build) for build in builds.values()],
        machines=dict(sorted(collection.machines.items())),
        versions={program: sorted(found) for program, found in sorted(collection.versions.items()) if found},
        config=msgspec.to_builtins(config),
    )
    write_stored(plan.folder, manifest, {"trials": trials, **collection.tables})


class _Collection:
    def __init__(self, plan: Plan) -> None:
        self.tables: dict[str, list[Row]] = {"curves": [], "faults": [], "counters": []}
        self.machines: dict[str, Machine] = {}
        self.versions: defaultdict[str, set[str]] = defaultdict(set)
        self._plan = plan
        self._measured: dict[str, Row] = {}
        if plan.only_stored:
            self._carry_over()

    def row(self, trial: Trial) -> Row:
        design, place = trial.design, trial.cell._asdict()
        if design.name in self._plan.only_stored:
            return self._measured[design.name] | place
        attempts, obstacle = Attempts(design.folder), self._plan.obstacle(trial)
        failed = attempts.failed
        row = place | {
            "round": design.round,
            "status": "failed" if failed else "not_run",
            "seconds": design.seconds,
            "planted_faults": len(planted_faults(design.build.target)) or None,
            "failed_attempts": len(failed),
            "reason": f"attempt {len(failed)}: {read_record(failed[-1]).failure}" if failed else obstacle,
            "build": _label(design.build),
            "campaign": design.name,
        }
        if obstacle or not attempts.is_finished:
            return row
        if design.name not in self._measured:
            self._measure(design)
        return row | self._measured[design.name] | further_columns(design, trial.measurements)

    def _measure(self, design: Design) -> None:
        record = read_record(Attempts(design.folder).finished)
        self._measured[design.name], others = measured(design, record)
        for table, rows in others.items():
            self.tables[table] += rows
        self._add_machine(self._measured[design.name]["hardware"], record.machine)
        for program, version in {**record.versions, _source_of(design): design.code[:12]}.items():
            self.versions[program].add(version)

    def _add_machine(self, id_: str, machine: Machine) -> None:
        # One machine stands for all with its id, but their kernels and C libraries may differ.
        self.machines[id_] = machine
        self.versions["system"].add(machine.system)

    def _carry_over(self) -> None:
        stored, names = read_stored(self._plan.folder), self._plan.only_stored
        # Of a campaign's rows in several studies, one may have measurements that another lacks.
        trials = stored.ok[stored.ok["campaign"].isin(names)].groupby("campaign", as_index=False).first()
        self._measured = {
            row["campaign"]: {str(k): v for k, v in row.items()} for row in trials.to_dict("records")
        }
        for name, rows in self.tables.items():
            table = getattr(stored, name)
            rows += table[table["campaign"].isin(names)].to_dict("records")
        self.versions.update({program: set(found) for program, found in stored.manifest.versions.items()})
        for id_ in set(trials["hardware"]) & stored.manifest.machines.keys():
            self._add_machine(id_, stored.manifest.machines[id_])
        for design in self._plan.designs.values():
            self.versions[_source_of(design)] &= {design.code[:12]}


def _source_of(design: Design) -> str:
    return f"source of the {design.arm} arm"


def _label(build: Build) -> str:
    """Names the AFL++ binary that edges are counted on, which is the same whatever the engine."""
    return replace(build, symcc=None).label or "default"


def _build_notes(build: Build) -> BuildNotes:
    return BuildNotes(
        target=build.target.name,
        build=_label(build),
        packages=", ".join(f"{package.name} {package.version}" for package in build.target.packages),
        digests={variant: build.digest(variant) for variant in VARIANTS},
        faults=planted_faults(build.target),
    )
