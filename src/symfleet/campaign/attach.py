"""An AFL++ instance that the user started."""

import os
import time
from pathlib import Path

from symfleet.campaign import afl_stats
from symfleet.campaign.summary import RUNNING, AflInstance
from symfleet.errors import SymfleetError
from symfleet.program import Program

_START_SECONDS = 5.0


class AttachedFuzzer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._report = AflInstance(name=folder.name)
        deadline = time.monotonic() + _START_SECONDS
        while "command_line" not in (stats := afl_stats.read_stats(folder)):
            if time.monotonic() > deadline:
                raise SymfleetError(
                    f"{folder} has no fuzzer_stats. Start afl-fuzz first, and give its -o folder as -o "
                    "and its -M or -S name as -a (without either it is `default`)."
                )
            time.sleep(0.1)
        self._command_line = stats["command_line"]
        self._process = Path("/proc", stats["fuzzer_pid"])

    def program(self) -> Program:
        """The program that it fuzzes. A live process tells its arguments and its working folder exactly."""
        words, folder = self._command_line.split(), None
        if live := self._live_command():
            words, folder = live, (self._process / "cwd").resolve()
        target = words[words.index("--") + 1 :] if "--" in words else []
        if not target:
            raise SymfleetError(
                f"cannot tell which program {self.folder} fuzzes, since its command line has no `--`. "
                "Name the AFL++ build with --afl-binary."
            )
        return Program((folder or Path()) / target[0], tuple(target[1:]), folder=folder)

    def check(self) -> list[str]:
        if self._report.state != RUNNING or self._live_command():
            return []
        self._report.state = "stopped"
        return [f"AFL++ instance {self._report.name} is not running on this host"]

    def reports(self) -> list[AflInstance]:
        afl_stats.refresh(self._report, self.folder)
        return [self._report]

    def _live_command(self) -> list[str] | None:
        """None unless the pid still belongs to that afl-fuzz."""
        try:
            words = os.fsdecode((self._process / "cmdline").read_bytes()).split("\0")[:-1]
        except OSError:
            return None
        return words if words and self._command_line.startswith(words[0]) else None
