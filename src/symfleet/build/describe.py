"""The table of targets: what each is built from, its size in edges, its seeds, and its stability."""

import csv
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from symfleet.build.check import Checked
from symfleet.build.log import Log
from symfleet.build.plan import Build
from symfleet.build.sources import read_origin

STABILITY_EXECUTIONS = 10_000
_AFL_SETTINGS = dict.fromkeys(
    ("AFL_NO_UI", "AFL_NO_AFFINITY", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"), "1"
)


class Description(msgspec.Struct, frozen=True, kw_only=True):
    format: int = 1
    target: str
    options: str
    package: str
    version: str
    origin: str
    source_sha256: str
    total_edges: int
    seeds: int
    seed_edges: int
    seed_coverage_percent: float
    stability_percent: float
    planted_faults: int


def describe(build: Build, log: Log) -> Description:
    checked = msgspec.json.decode(build.check.read_bytes(), type=Checked)
    tree = build.configured[0] if build.configured else None
    origin = read_origin(tree.fetched) if tree and tree.fetched else None
    return Description(
        target=build.target.name,
        options=build.label,
        package=tree.package.name if tree else "",
        version=tree.package.version if tree else "",
        origin=origin.origin if origin else "local",
        source_sha256=origin.sha256 if origin else "",
        total_edges=checked.total_edges,
        seeds=checked.seeds,
        seed_edges=checked.seed_edges,
        seed_coverage_percent=round(100 * checked.seed_edges / checked.total_edges, 2),
        stability_percent=_stability(build, log),
        planted_faults=checked.faults,
    )


def write_table(descriptions: Iterable[Path], table: Path) -> None:
    rows = [msgspec.json.decode(file.read_bytes(), type=Description) for file in descriptions]
    with table.open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(Description.__struct_fields__)
        writer.writerows(map(msgspec.structs.astuple, rows))


def _stability(build: Build, log: Log) -> float:
    """AFL++'s own figure: the share of covered edges whose counts stay the same when an input runs again."""
    target = build.target
    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        (empty := Path(scratch, "empty")).mkdir()
        limits = ("-s", "1", "-E", str(STABILITY_EXECUTIONS), "-t", "1000")
        fuzzer = (build.afl.program("afl-fuzz"), "-i", target.seeds, "-o", Path(scratch, "out"), *limits)
        program = (build.binary("afl").absolute(), *target.arguments)
        log.run([*map(str, fuzzer), "--", *map(str, program)], empty, target.environment | _AFL_SETTINGS)
        statistics = Path(scratch, "out", "default", "fuzzer_stats").read_text()
    return float(re.findall(r"^stability\s*: ([\d.]+)%", statistics, re.MULTILINE)[0])
