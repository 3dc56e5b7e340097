"""Times `figures` on simulated tables the size of the full study, and checks that two runs are identical.

Usage: python benchmarks/redraw.py [FOLDER]   (give a folder to keep the simulated report)
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from symfleet.analysis.manifest import BuildNotes, Manifest, StudyNotes
from symfleet.analysis.render import write_report, write_tables
from symfleet.analysis.stored import write_stored
from symfleet.build.digest import content_digest
from symfleet.build.recipe import read_document
from symfleet.study.config import parse_config

FAULTS = tuple(range(1, 25))
STRENGTH = {"afl": 1.0, "hybrid": 1.04, "concolic": 0.7, "serial": 0.6}


def simulate(folder: Path) -> int:
    config = parse_config(read_document(Path(__file__).parents[1] / "config" / "config.yaml"))
    random = np.random.default_rng(0)
    tables: dict[str, list[dict[str, object]]] = {"trials": [], "curves": [], "faults": []}
    builds = {}
    for name, study in config.studies.items():
        cells = itertools.product(study.targets, study.settings, study.np, study.arms, range(study.rounds))
        for target, setting, cores, arm, index in cells:
            if arm == "serial" and cores != study.np[0]:
                continue
            cores = 1 if arm == "serial" else cores
            planted = FAULTS if "faults" in study.settings[setting].options else ()
            builds[target, setting] = BuildNotes(target, setting, "simulated", {}, planted)
            campaign = f"{target}-{setting}-{arm}-np{cores}-r{index + 1}"
            times = np.linspace(0, study.seconds, 201)
            gain = STRENGTH[arm] * cores**0.1 * random.lognormal(0, 0.06) * np.log1p(times) / 4
            edges = (200 * len(target) * (1 + gain)).round()
            found = {fault: random.exponential(20 * fault * STRENGTH[arm] ** 4) for fault in planted}
            found = {fault: seconds for fault, seconds in found.items() if seconds < study.seconds}
            tables["curves"] += (
                {"campaign": campaign, "seconds": t, "edges": e} for t, e in zip(times, edges, strict=True)
            )
            tables["faults"] += ({"campaign": campaign, "fault": n, "seconds": t} for n, t in found.items())
            row = {"study": name, "target": target, "arm": arm, "setting": setting, "np": cores}
            row |= {"round": index + 1, "status": "ok", "seconds": study.seconds, "hardware": "simulated"}
            row |= {"cpu_seconds": cores * study.seconds, "build": setting, "campaign": campaign}
            row |= {
                "total_edges": 9000,
                "seed_edges": edges[0],
                "edges": edges[-1],
                "auc": edges @ np.gradient(times),
            }
            if study.source_coverage:
                row |= {
                    "lines": 3 * edges[-1],
                    "branches": edges[-1],
                    "total_lines": 4e4,
                    "total_branches": 2e4,
                }
            if planted:
                row |= {"faults": len(found), "planted_faults": len(planted)}
            tables["trials"].append(row)
    notes = {name: StudyNotes("Simulated data.", study.baselines) for name, study in config.studies.items()}
    write_stored(folder, Manifest(name="simulated", studies=notes, builds=list(builds.values())), tables)
    return len(tables["trials"])


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    print(f"{simulate(folder)} simulated campaigns")
    digests = set()
    for _ in range(2):
        for write in (write_tables, write_report):
            start = time.perf_counter()
            write(folder)
            print(f"{write.__name__}: {time.perf_counter() - start:.1f} s")
        digests.add(content_digest(folder))
    if len(digests) > 1:
        sys.exit("The two runs differ.")
    print("The two runs are identical.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
