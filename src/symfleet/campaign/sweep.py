"""End the processes that carry a campaign's mark, and free what they held."""

import contextlib
import shutil
import signal
import sys
import time
from collections.abc import Iterable
from pathlib import Path

import psutil

from symfleet.campaign.warden import MARK
from symfleet.coverage.segment import remove_segment

GRACE_SECONDS = 1.0
_KILL_SECONDS = 3.0
_SEGMENTS = Path("/proc/sysvipc/shm")


def sweep(token: str, folders: Iterable[Path], segment_makers: set[int], grace: float) -> None:
    """In the `grace` between SIGTERM and SIGKILL, AFL++ finishes the file that it is writing."""
    start = time.monotonic()
    ended = set(segment_makers)
    while (processes := _marked(token)) and (elapsed := time.monotonic() - start) < grace + _KILL_SECONDS:
        for process in processes:
            with contextlib.suppress(psutil.Error):
                if elapsed >= grace:
                    process.kill()
                elif process.pid not in ended:
                    process.terminate()
                    process.send_signal(signal.SIGCONT)
            ended.add(process.pid)
        time.sleep(0.01)
    _remove_segments(ended)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _marked(token: str) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error):
            if (process := psutil.Process(pid)).environ().get(MARK) == token:
                found.append(process)
    return found


def _remove_segments(makers: set[int]) -> None:
    header, *rows = (line.split() for line in _SEGMENTS.read_text().splitlines())
    for row in rows:
        segment = dict(zip(header, row, strict=True))
        if int(segment["cpid"]) in makers and segment["key"] == "0":
            remove_segment(int(segment["shmid"]))


if __name__ == "__main__":
    sweep(sys.argv[1], map(Path, sys.argv[2:]), set(), GRACE_SECONDS)
