"""Runs one campaign of a study, and tries again if it fails or is starved of CPU."""

import fcntl
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from symfleet.build.log import Log
from symfleet.campaign.run import Summary, run_campaign
from symfleet.corpus.files import explain
from symfleet.errors import SymfleetError
from symfleet.study.attempts import ATTEMPTS_PER_RUN, Attempts, Record
from symfleet.study.code import arm_digest
from symfleet.study.design import Design
from symfleet.study.interference import InterferenceMeter
from symfleet.study.machine import this_machine, versions


def conduct(design: Design, threads: int, max_interference: float, log: Log) -> str:
    """Do nothing to a finished campaign. Return its status, `ok` or `failed`."""
    attempts = Attempts(design.folder)
    attempts.folder.mkdir(parents=True, exist_ok=True)
    with (attempts.folder / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SymfleetError(f"another process is running {design.folder}. Wait for it to end.") from None
        limit = (attempts.runs_given_up + 1) * ATTEMPTS_PER_RUN
        while not attempts.is_finished and len(attempts.failed) < limit:
            if threads < design.np:
                raise SymfleetError(
                    f"{design.name} needs {design.np} cores and was given {threads}. Raise --cores."
                )
            if attempts.running.exists():
                shutil.rmtree(attempts.running)
            _require_planned_code(design)
            record = _attempt(design, attempts.running, max_interference)
            _require_planned_code(design)
            attempts.close(record)
            log.note(f"failed: {record.failure}" if record.failure else "finished")
    return "ok" if attempts.is_finished else "failed"


def _attempt(design: Design, out: Path, max_interference: float) -> Record:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    used, meter = versions(design.build), InterferenceMeter()
    with tempfile.TemporaryDirectory(prefix="symfleet-") as working_folder:
        try:
            summary = run_campaign(design.settings(Path(working_folder)), out, meter.observe)
        except SymfleetError as error:
            failure: str | None = explain(error)
        else:
            if summary.stop_reason == "interrupted":
                raise SymfleetError(f"{design.name} was interrupted. The next run starts it again from zero.")
            failure = _unfairness(summary, meter.share, max_interference)
    return Record(
        started=started, machine=this_machine(), versions=used, interference=meter.share, failure=failure
    )


def _unfairness(summary: Summary, interference: float | None, limit: float) -> str | None:
    """Why a campaign that ran to its end did not have the use of its cores."""
    for fuzzer in summary.afl:
        if fuzzer.state.startswith("died"):
            return f"{fuzzer.name} {fuzzer.state}"
    if interference is not None and interference > limit:
        return f"starved: other processes took {interference:.0%} of its cores; max_interference is {limit:g}"
    return None


def _require_planned_code(design: Design) -> None:
    if arm_digest(design.arm) != design.code:
        raise SymfleetError("symfleet's source has changed since the study was planned. Run the study again.")
