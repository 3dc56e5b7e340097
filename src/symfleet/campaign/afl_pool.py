"""The AFL++ instances that a campaign starts, pauses and stops."""

import contextlib
import dataclasses
import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from symfleet.campaign import afl_stats
from symfleet.campaign.afl_mix import dictionary_options, find_afl_fuzz, recipe
from symfleet.campaign.allocation import Allocation
from symfleet.campaign.cores import confined
from symfleet.campaign.layout import Layout, fuzzer_name
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import RUNNING, AflInstance
from symfleet.campaign.warden import Warden, inherited_environment
from symfleet.channel.hub import Hub
from symfleet.errors import SymfleetError

PAUSED = "paused"
_STOP_SECONDS = 2.0
_LOG_BYTES = 1 << 18
_ESCAPES = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|\(B)|\x0f")


@dataclass
class _Process:
    popen: subprocess.Popen[bytes]
    report: AflInstance
    log: Path


class AflPool:
    def __init__(
        self,
        settings: CampaignSettings,
        layout: Layout,
        scratch: Path,
        warden: Warden,
        allocation: Allocation,
        hub: Hub,
    ) -> None:
        self._settings = settings
        self._layout = layout
        self._scratch = scratch
        self._warden = warden
        self._hub = hub
        self._permanent = len(allocation.afl)
        self._dictionary = dictionary_options(settings, scratch)
        self._processes: dict[int, _Process] = {}
        self._peers = [
            layout.concolic,
            *(layout.sync / fuzzer_name(index) for index in range(1, allocation.most_instances)),
        ]
        resumed = layout.fuzzers()
        for index, own in enumerate(allocation.afl):
            self._start(index, own, late=bool(resumed))

    def lend(self, cpus: list[list[int]]) -> None:
        """Run one further instance on each of these, and pause the further instances beyond them."""
        for index, own in enumerate(cpus, self._permanent):
            if index not in self._processes:
                self._start(index, own, late=True)
        for index, process in self._processes.items():
            wanted = RUNNING if index < self._permanent + len(cpus) else PAUSED
            if process.report.state in (RUNNING, PAUSED) and process.report.state != wanted:
                process.popen.send_signal(signal.SIGCONT if wanted == RUNNING else signal.SIGSTOP)
                process.report.state = wanted

    def check(self) -> list[str]:
        """Reports the instances that have died since the last call. The first instances must start, and
        one of them must live."""
        news = []
        for index, process in self._processes.items():
            report = process.report
            if report.state in (RUNNING, PAUSED) and process.popen.poll() is not None:
                report.state = f"died: {_cause(process)}"
                news.append(f"AFL++ instance {report.name} {report.state}")
                started = afl_stats.read_stats(self._layout.sync / report.name).get("fuzzer_pid")
                alive = any(
                    other.popen.poll() is None for other in list(self._processes.values())[: self._permanent]
                )
                if (
                    not alive
                    or "disk is full" in report.state
                    or (index < self._permanent and started != str(process.popen.pid))
                ):
                    raise SymfleetError(f"{news[-1]}. Its log is in {self._layout.logs}.")
        return news

    def reports(self) -> list[AflInstance]:
        for process in self._processes.values():
            afl_stats.refresh(process.report, self._layout.sync / process.report.name)
            # Without its screen AFL++ prints a line for every entry that it fuzzes.
            if process.log.stat().st_size > _LOG_BYTES and process.popen.poll() is None:
                os.truncate(process.log, 0)
        return [process.report for process in self._processes.values()]

    @property
    def pids(self) -> list[int]:
        return [process.popen.pid for process in self._processes.values() if process.popen.returncode is None]

    def stop(self) -> None:
        """The secondaries first, then the main instance."""
        processes = list(self._processes.values())
        for batch in (processes[1:], processes[:1]):
            for process in batch:
                process.popen.terminate()
                process.popen.send_signal(signal.SIGCONT)
            deadline = time.monotonic() + _STOP_SECONDS
            for process in batch:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.popen.wait(max(0.0, deadline - time.monotonic()))
                process.popen.kill()
                process.popen.wait()
                if process.report.state in (RUNNING, PAUSED):
                    process.report.state = "stopped"
                with contextlib.suppress(OSError):
                    (self._layout.logs / process.log.name).write_text(_plain_text(process.log))

    def _main_view(self) -> Path:
        """The sync folder as the main instance sees it, with its own folder under the name `default`.

        -M gives up trimming and weighted seed choice, and -S sleeps a second when it finds no main instance.
        With neither, afl-fuzz keeps its strongest settings and elects itself at its first sync.
        """
        view, own = self._scratch / "sync", self._layout.sync / fuzzer_name(0)
        own.mkdir(exist_ok=True)
        (own / "is_main_node").touch()
        view.mkdir()
        (view / "default").symlink_to(own)
        for peer in self._peers:
            (view / peer.name).symlink_to(peer)
        return view

    def _start(self, index: int, cpus: list[int], *, late: bool) -> None:
        settings, layout = self._settings, self._layout
        mix = recipe(settings, index, late=late)
        assert settings.afl_program is not None
        program = dataclasses.replace(settings.afl_program, binary=mix.binary or settings.afl_program.binary)
        scratch = self._scratch / mix.name
        scratch.mkdir()
        command = [str(find_afl_fuzz(settings.afl_folder)), "-i", str(layout.seeds)]
        command += ["-o", str(layout.sync), "-S", mix.name] if index else ["-o", str(self._main_view())]
        command += [*mix.options, *self._dictionary, "--", str(program.binary.absolute()), *program.arguments]
        environment = {
            **inherited_environment(),
            **program.environment,
            "AFL_TMPDIR": str(scratch),
            **mix.environment,
        }
        data_coverage = self._hub.has_data_coverage(index, self._permanent)
        environment = self._hub.joined(mix.name, environment, data_coverage=data_coverage)
        log = self._scratch / f"{mix.name}.log"
        with log.open("ab") as output, confined(cpus):
            popen = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=program.folder,
                env=environment | self._warden.environment,
                start_new_session=True,
            )
        self._warden.segment_makers.add(popen.pid)
        options = [option.encode(errors="replace").decode() for option in mix.options]
        self._processes[index] = _Process(
            popen,
            AflInstance(name=mix.name, options=options, plain_map=not (mix.binary or data_coverage)),
            log,
        )


def _plain_text(log: Path) -> str:
    return _ESCAPES.sub("", log.read_text(errors="replace"))


def _cause(process: _Process) -> str:
    text, status = _plain_text(process.log), process.popen.returncode
    if "No space left" in text or "quota exceeded" in text or "Short write" in text:
        return "the disk is full. Free some space, then run the same command to resume"
    if complaints := re.findall(r"(?:PROGRAM ABORT|SYSTEM ERROR) : (.*)", text):
        return str(complaints[-1]).strip().rstrip(".")
    return f"killed by {signal.Signals(-status).name}" if status < 0 else f"it exited with status {status}"
