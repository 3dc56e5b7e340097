"""One epoch of a campaign: start its processes, watch them, and stop them in order."""

import contextlib
import math
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator

import msgspec

from symfleet.campaign.afl_pool import AflPool
from symfleet.campaign.allocation import Allocation
from symfleet.campaign.attach import AttachedFuzzer
from symfleet.campaign.finds import record_afl_times
from symfleet.campaign.folder import Folder, begin_epoch
from symfleet.campaign.layout import fuzzer_name
from symfleet.campaign.mpirun import Ranks
from symfleet.campaign.progress import Progress
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import AflInstance, Summary
from symfleet.campaign.warden import Warden, scratch_name
from symfleet.channel.hub import Hub
from symfleet.corpus.files import write_json
from symfleet.corpus.store import Store
from symfleet.dictionary import read_dictionary
from symfleet.errors import SymfleetError
from symfleet.fleet.plan import FleetStatus, Plan

Launcher = Callable[[Plan, Warden], Ranks]
Listener = Callable[[Summary], None]

_POLL_SECONDS = 0.04
_UPDATE_SECONDS = 1.0
_UPDATE_SHARE = 0.01
"""Updates are spaced so that they take at most this share of one core."""
_FLEET_STOP_SECONDS = 6.0


class Supervisor:
    def __init__(
        self, settings: CampaignSettings, folder: Folder, allocation: Allocation, listener: Listener | None
    ) -> None:
        self._settings = settings
        self._folder = folder
        self._layout = folder.layout
        self._allocation = allocation
        self._listener = listener
        self._compass = _compass(settings) if allocation.ranks else b""
        self._time_zero = time.monotonic() - folder.earlier.seconds
        self._manifest = begin_epoch(folder, settings)
        self._progress = Progress(settings, folder, allocation)
        self._fleet = FleetStatus()
        self._ranks: Ranks | None = None
        self._pool: AflPool | None = None
        self._attached: AttachedFuzzer | None = None
        if settings.attachment:
            self._attached = AttachedFuzzer(self._layout.sync / settings.attachment.fuzzer)
        self._mailbox = scratch_name()
        self._hub = Hub(settings.channel_in_use, self._mailbox / "channel")
        self._plan = self._make_plan() if allocation.ranks else None

    def run(self, launcher: Launcher, locks: list[int]) -> Summary:
        summary = self._progress.summary
        store = Store(self._layout.state, self._manifest.epoch)
        folders = [self._mailbox, *([self._plan.host_scratch] if self._plan else [])]
        try:
            with (
                _interruption() as interrupted,
                Warden(folders, [self._folder.lock, *locks]) as warden,
                contextlib.ExitStack() as channel,
            ):
                self._mailbox.mkdir(mode=0o700)
                channel.enter_context(self._hub.opened(self._attached.folder if self._attached else None))
                try:
                    if self._allocation.afl:
                        self._pool = AflPool(
                            self._settings, self._layout, self._mailbox, warden, self._allocation, self._hub
                        )
                    if self._plan:
                        store.begin_epoch()
                        self._ranks = launcher(self._plan, warden)
                    summary.stop_reason = self._watch(interrupted)
                finally:
                    self._stop()
            if self._fleet.failure:
                raise SymfleetError(self._fleet.failure)
        except (SymfleetError, OSError):
            summary.stop_reason = "failed"
            with contextlib.suppress(OSError):
                self._conclude(store)
            raise
        self._conclude(store)
        return summary

    def _clock(self) -> float:
        return time.monotonic() - self._time_zero

    def _watch(self, interrupted: threading.Event) -> str:
        budget = self._settings.seconds or math.inf
        next_update = self._clock() + _UPDATE_SECONDS
        while not interrupted.is_set():
            if (now := self._clock()) >= budget:
                return "time"
            death = self._poll_fleet()
            if self._fleet.stop_reason:
                return self._fleet.stop_reason
            if death:
                raise SymfleetError(death)
            if fuzzers := self._pool or self._attached:
                self._progress.warnings += fuzzers.check()
            if self._pool and self._allocation.parking:
                self._pool.lend([self._allocation.ranks[rank] for rank in reversed(self._fleet.parked)])
            if now >= next_update:
                before = time.thread_time()
                self._measure_cpu()
                self._hub.renew_logs()
                self._update(now)
                self._progress.save()
                if self._listener:
                    self._listener(self._progress.summary)
                next_update = now + max(_UPDATE_SECONDS, (time.thread_time() - before) / _UPDATE_SHARE)
            time.sleep(max(0.0, min(_POLL_SECONDS, budget - self._clock())))
        return "interrupted"

    def _poll_fleet(self) -> str | None:
        """Read the root's status. Returns why the ranks are gone, if they went before it was read."""
        if self._ranks is None or self._plan is None:
            return None
        death = self._ranks.death()
        with contextlib.suppress(FileNotFoundError):
            self._fleet = msgspec.json.decode(self._plan.status_file.read_bytes(), type=FleetStatus)
        return death

    def _stop(self) -> None:
        """The producers first, so that AFL++ outlives all that is published to it."""
        seconds = self._clock()
        if self._ranks and self._plan:
            if seconds < (self._settings.seconds or math.inf):
                self._plan.stop_file.touch()
            while not (
                self._poll_fleet() or self._fleet.finished or self._clock() > seconds + _FLEET_STOP_SECONDS
            ):
                time.sleep(0.005)
        self._measure_cpu()
        if self._ranks:
            self._ranks.close()
        if self._pool:
            self._pool.stop()
        self._update(seconds)

    def _conclude(self, store: Store) -> None:
        store.end_epoch()
        record_afl_times(self._layout, self._manifest)
        self._progress.save()
        write_json(self._layout.summary, self._progress.summary)

    def _measure_cpu(self) -> None:
        self._progress.measure_cpu(
            self._pool.pids if self._pool else [], self._ranks.pids if self._ranks else []
        )

    def _update(self, seconds: float) -> None:
        fuzzers = self._pool or self._attached
        reports: list[AflInstance] = fuzzers.reports() if fuzzers else []
        self._progress.update(
            seconds,
            self._fleet,
            reports,
            [self._layout.sync / report.name for report in reports],
            self._hub.tally(),
        )

    def _make_plan(self) -> Plan:
        settings, layout, allocation = self._settings, self._layout, self._allocation
        assert settings.program is not None
        fuzzers = [layout.sync / fuzzer_name(index) for index in range(allocation.most_instances)]
        profiles = settings.engine.value_profile and settings.engine.engine == "builtin"
        return Plan(
            program=settings.program,
            afl_program=settings.afl_program,
            engine=settings.engine_in_use,
            fleet=settings.fleet,
            seed=settings.seed,
            compass=self._compass,
            tokens=read_dictionary(settings.dictionary) if settings.dictionary else (),
            state=layout.state,
            epoch=self._manifest.epoch,
            seeds=layout.seeds,
            peer=layout.concolic,
            fuzzers=[self._attached.folder] if self._attached else fuzzers,
            attached=layout.attached,
            channel=self._hub.sender(layout.concolic.name, hints=settings.engine.emit_hints),
            logs=layout.logs,
            value_profile=layout.value_profile if profiles else None,
            masters=allocation.masters,
            workers=allocation.workers,
            rank_cpus=allocation.ranks,
            parking_beside=len(allocation.afl) if allocation.parking else 0,
            time_zero=self._time_zero,
            seconds=settings.seconds,
            mailbox=self._mailbox,
            host_scratch=self._mailbox.with_name(f"{self._mailbox.name}-ranks"),
        )


def _compass(settings: CampaignSettings) -> bytes:
    if not (settings.program and settings.fleet.directed):
        return b""
    # Only here, since it imports SciPy.
    from symfleet.directed.distance import make_compass

    return pickle.dumps(make_compass(settings.program.binary, settings.fleet.directed))


@contextlib.contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turn Ctrl-C, SIGTERM and a closed terminal into an event. A signal that is ignored stays so."""
    event = threading.Event()
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if (handler := signal.getsignal(number)) != signal.SIG_IGN:
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, lambda *_: event.set())
        yield event
