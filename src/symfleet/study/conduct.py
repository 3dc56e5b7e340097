"""Runs one campaign of a study, and tries again if it fails or is starved of CPU."""

import fcntl
import shutil
import statistics
import tempfile
from datetime import UTC, datetime
from multiprocessing.pool import ThreadPool
from pathlib import Path

from symfleet.build.log import Log
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings
from symfleet.corpus.files import explain
from symfleet.errors import SymfleetError
from symfleet.study.attempts import ATTEMPTS_PER_RUN, Attempts, Record
from symfleet.study.code import arm_digest
from symfleet.study.design import Design
from symfleet.study.interference import InterferenceMeter
from symfleet.study.machine import this_machine, versions
from symfleet.study.parts import planned_parts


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
    started, used = datetime.now(UTC).isoformat(timespec="seconds"), versions(design.build)
    out.mkdir()
    with tempfile.TemporaryDirectory(prefix="symfleet-") as scratch:
        first, *others = planned_parts(design, Path(scratch), out).items()
        # The first part has this thread, since only that one hears Ctrl-C.
        with ThreadPool(design.setting.split) as pool:
            beside = pool.starmap_async(_run_part, others, chunksize=1)
            endings = [_run_part(*first), *beside.get()]
    shares = [share for _, share in endings if share is not None]
    interference = round(statistics.mean(shares), 3) if shares else None
    failures = [failure for failure, _ in endings if failure]
    if interference is not None and interference > max_interference:
        failures.append(
            f"starved: other processes took {interference:.0%} of its cores; "
            f"max_interference is {max_interference:g}"
        )
    failure = next(iter(failures), None)
    return Record(
        started=started, machine=this_machine(), versions=used, interference=interference, failure=failure
    )


def _run_part(out: Path, settings: CampaignSettings) -> tuple[str | None, float | None]:
    """Returns why it failed, if it did, and the share of its cores that others took."""
    meter = InterferenceMeter()
    try:
        summary = run_campaign(settings, out, meter.observe)
    except SymfleetError as error:
        return explain(error), meter.share
    if summary.stop_reason == "interrupted":
        raise SymfleetError(f"{out} was interrupted. The next run starts it again from zero.")
    deaths = (f"{fuzzer.name} {fuzzer.state}" for fuzzer in summary.afl if fuzzer.state.startswith("died"))
    return next(deaths, None), meter.share


def _require_planned_code(design: Design) -> None:
    if arm_digest(design.arm) != design.code:
        raise SymfleetError("symfleet's source has changed since the study was planned. Run the study again.")
