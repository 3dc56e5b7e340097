"""Writes the measurements of a planned campaign.

A failed campaign has none. Its files are left empty, so that the rest of the study still reaches its report.
"""

from pathlib import Path

from symfleet.build.log import Log
from symfleet.corpus.files import write_json
from symfleet.study import data_coverage, source_coverage, triage_cost
from symfleet.study.attempts import Attempts
from symfleet.study.design import Design
from symfleet.study.replay import replay

PROBES = {"triage": triage_cost.measure, "data": data_coverage.measure}


def write_replay(design: Design, file: Path) -> None:
    attempts, build = Attempts(design.folder), design.build
    file.touch()
    if attempts.is_finished:
        write_json(file, replay(build.target, build.binary("afl"), attempts.finished, design.seconds))


def write_probe(design: Design, file: Path) -> None:
    attempts = Attempts(design.folder)
    file.touch()
    if attempts.is_finished:
        write_json(file, PROBES[file.stem](design.build, attempts.finished, design.seconds))


def write_source_coverage(design: Design, totals: Path, profile: Path, log: Log) -> None:
    attempts, target, binary = Attempts(design.folder), design.build.target, design.build.binary("coverage")
    totals.touch()
    profile.touch()
    if attempts.is_finished:
        source_coverage.write_profile(target, binary, attempts.finished, design.seconds, profile, log)
        write_json(totals, source_coverage.totals(target, binary, profile))


def write_source_report(design: Design, profile: Path, folder: Path) -> None:
    build = design.build
    folder.mkdir(exist_ok=True)
    if Attempts(design.folder).is_finished:
        source_coverage.write_html(build.target, build.binary("coverage"), profile, folder, design.name)
