"""Times `figures` on simulated tables the size of the full study, and checks that two runs are identical.

Usage: python benchmarks/redraw.py [FOLDER]   (give a folder to keep the simulated report)
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from symfleet.analysis.declared import Cell
from symfleet.analysis.manifest import BuildNotes, Machine, Manifest
from symfleet.analysis.stored import write_stored
from symfleet.build.digest import content_digest, digest_of
from symfleet.build.recipe import read_document
from symfleet.study.config import parse_config
from symfleet.study.declaration import Study

ROOT = Path(__file__).parents[1]
FAULTS = tuple(range(1, 25))
STRENGTH = {"afl": 1.0, "hybrid": 1.04, "concolic": 0.7, "serial": 0.6}
PHASES = {
    "master": ("start", "receive", "admit", "dispatch", "scan", "status", "idle"),
    "worker": ("start", "sync", "read", "survey", "explore", "triage", "send", "wait"),
}
OTHER_COUNTERS = 80
RANDOM = np.random.default_rng(0)
Row = dict[str, Any]


def noise(sigma: float = 0.06) -> float:
    return RANDOM.lognormal(0, sigma)


def engine_work(study: Study, cell: Cell, seconds: float) -> tuple[Row, Row]:
    """Columns of trials.csv, and counters."""
    setting, n = study.settings[cell.setting], cell.np
    generated = round(seconds * 900 * len(cell.target) * n / (1 + 0.01 * n + 5e-5 * n * n) * noise())
    accepted = round(90 * np.log(generated) * noise())
    row = {
        "generated": generated,
        "accepted": accepted,
        "streaming_ms": 0.1 * noise(),
        "one_shot_ms": 3 * noise(),
    }
    row |= {"imported": accepted // 3} if cell.arm == "hybrid" else {}
    counters = {
        f"{role}.{name}_ns": (1 + index) ** 2 * 1e8
        for role in PHASES
        for index, name in enumerate(PHASES[role])
    }
    counters |= {
        f"{role}.{what}_sent": size for role in PHASES for what, size in (("messages", 1e4), ("bytes", 3e6))
    }
    counters |= {"funnel.duplicate_content": generated / 5, "funnel.reported": 2 * accepted}
    counters |= {"funnel.duplicate_stale_map": accepted}
    counters |= {f"other.{number}": 1e6 for number in range(OTHER_COUNTERS)}
    counters |= {setting.counter: 500} if setting.counter else {}
    counters |= {"master.parkings": 3} if cell.arm == "hybrid" and setting.fleet.adaptive else {}
    if setting.engine_settings.value_profile:
        sizes = {"solver_queries": 900, "validated": 60, "fallbacks": 4000, "solver_time_us": 8e5}
        counters |= {f"domain.{name}": size for name, size in sizes.items()}
    return row, {name: round(count * noise(0.2)) for name, count in counters.items()}


def add_campaign(
    tables: dict[str, list[Row]], study: Study, cell: Cell, round_: int, build: BuildNotes
) -> None:
    setting, seconds = study.settings[cell.setting], study.budget(cell.target, cell.setting)
    campaign = f"{cell.target}-{cell.arm}-np{cell.np}-r{round_}-{digest_of(cell)[:12]}"
    knack = 0.92 + 0.16 * int(digest_of(cell.target, cell.setting)[:4], 16) / 2**16
    times = np.linspace(0, seconds, 201)
    gain = STRENGTH[cell.arm] * knack * cell.np**0.1 * noise() * np.log1p(times) / 4
    edges = (200 * len(cell.target) * (1 + gain)).round()
    found = {fault: RANDOM.exponential(20 * fault / STRENGTH[cell.arm] ** 4) for fault in build.faults}
    found = {fault: at for fault, at in found.items() if at < seconds}
    tables["curves"] += (
        {"campaign": campaign, "seconds": t, "edges": e} for t, e in zip(times, edges, strict=True)
    )
    tables["faults"] += ({"campaign": campaign, "fault": n, "seconds": at} for n, at in found.items())

    hybrid = setting.fleet_at(cell.np).afl_instances or cell.np // 2
    instances = {"afl": cell.np, "hybrid": hybrid}.get(cell.arm, 0)
    row: Row = cell._asdict() | {"round": round_, "status": "ok", "campaign": campaign, "build": build.build}
    row |= {"seconds": seconds, "elapsed_seconds": seconds, "cpu_seconds": cell.np * seconds}
    row |= {"hardware": "simulated", "physical_cores": (cell.np + 1) // 2, "parts": setting.split}
    row |= {"afl_instances": instances, "workers": cell.np - instances}
    row |= {
        "total_edges": 9000,
        "seed_edges": edges[0],
        "edges": edges[-1],
        "auc": edges @ np.gradient(times),
    }
    row |= {"data_slots": round(300 * noise()), "data_auc": 250 * seconds * noise()}
    if instances:
        row |= {
            "stats_edges": round(0.98 * edges[-1]),
            "stats_total_edges": 9000,
            "main_queue": edges[-1] // 2,
        }
        row |= {
            "main_executions": (runs := round(2e4 * seconds * noise())),
            "afl_executions": runs * instances,
        }
    if study.source_coverage:
        row |= {"lines": 3 * edges[-1], "branches": edges[-1], "total_lines": 4e4, "total_branches": 2e4}
    if build.faults:
        row |= {"faults": len(found), "planted_faults": len(build.faults)}
    work, counters = engine_work(study, cell, seconds) if cell.arm != "afl" else ({}, {})
    tables["trials"].append(row | work)
    tables["counters"].append({"campaign": campaign} | counters)


def simulate(folder: Path) -> int:
    config = parse_config(read_document(ROOT / "config" / "config.yaml"))
    tables: dict[str, list[Row]] = {"trials": [], "curves": [], "faults": [], "counters": []}
    builds = {}
    for name, study in config.studies.items():
        for cell in dict.fromkeys(cell for target in study.targets for cell in study.cells(name, target)):
            options = study.options(cell.target, cell.setting)
            label = ",".join(f"{key}={options[key]}" for key in options if key not in ("seeds", "dictionary"))
            build = BuildNotes(
                cell.target, label or "default", "simulated", {}, FAULTS * ("faults" in options)
            )
            builds[cell.target, label] = build
            for round_ in range(1, study.rounds + 1):
                add_campaign(tables, study, cell, round_, build)
    manifest = Manifest(
        name="simulated",
        studies={name: study.notes() for name, study in config.studies.items()},
        claims=config.settled_claims(),
        claimed_with=config.claimed_with,
        builds=list(builds.values()),
        machines={"simulated": Machine("simulated", 192, 96, 250, "simulated")},
    )
    write_stored(folder, manifest, tables)
    return len(tables["trials"])


def main(home: Path) -> None:
    (folder := home / "results" / "simulated").mkdir(parents=True, exist_ok=True)
    print(f"{simulate(folder):,} simulated trials")
    digests = set()
    for _ in range(2):
        start = time.perf_counter()
        command = ["snakemake", "--snakefile", ROOT.absolute() / "Snakefile", "--cores", "1", "figures"]
        subprocess.run([sys.executable, "-m", *map(str, command), "--quiet"], cwd=home, check=True)
        counts = [len(list(folder.glob(pattern))) for pattern in ("tables/*.csv", "figures/*.pdf")]
        print(f"{counts[0]} tables and {counts[1]} figures in {time.perf_counter() - start:.1f} s")
        digests.add(content_digest(folder))
    if len(digests) > 1:
        sys.exit("The two runs differ.")
    print("The two runs are identical.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
