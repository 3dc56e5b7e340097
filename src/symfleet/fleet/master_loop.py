"""A master rank: its state machine between MPI, the disk and the campaign."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from symfleet.corpus.archive import Archive
from symfleet.corpus.files import explain, write_atomically
from symfleet.corpus.lineage import Lineage
from symfleet.corpus.records import SEED_SOURCE, Imported
from symfleet.corpus.scan import Entry, QueueScanner
from symfleet.corpus.store import Store, digest_of
from symfleet.coverage.keyset import HISTORY
from symfleet.errors import SymfleetError
from symfleet.fleet.crew import Crew
from symfleet.fleet.deputy import Deputy
from symfleet.fleet.focus import AdaptiveFocus
from symfleet.fleet.frontier import Frontier
from symfleet.fleet.limits import Patience
from symfleet.fleet.link import Link
from symfleet.fleet.parking import Parking
from symfleet.fleet.phases import Phases
from symfleet.fleet.plan import FleetStatus, Plan
from symfleet.fleet.planner import Planner
from symfleet.fleet.roles import ROOT
from symfleet.fleet.root import Goal, Root
from symfleet.fleet.schedulers import scheduler_named

if TYPE_CHECKING:
    from symfleet.value_domains.coordinator import Coordinator

_STATUS_SECONDS = 0.2
_SCAN_BACKLOG = 256
"""The most AFL++ finds that wait for their survey. Only so many are read, so the best are chosen anew."""
_LEASE_SLACK = 5.0


def serve_as_deputy(plan: Plan, link: Link, workers: list[int], counters: Counter[str]) -> None:
    store = Store(plan.state, plan.epoch)
    deputy = Deputy(_crew(plan, store, workers, time.monotonic(), counters), store.discard)
    phases = Phases(counters)
    while not deputy.finished:
        try:
            _turn(deputy, link, phases, time.monotonic)
        except OSError as error:
            deputy.crew.failure = explain(error)
            deputy.crew.stop(time.monotonic())


class RootRank:
    def __init__(self, plan: Plan, link: Link, groups: dict[int, list[int]], counters: Counter[str]) -> None:
        self._plan = plan
        self._link = link
        self._phases = Phases(counters)
        self._store = Store(plan.state, plan.epoch)
        self._archive = Archive(
            self._store, plan.state / "journal.jsonl", plan.peer, plan.channel.send if plan.channel else None
        )
        workers = groups[ROOT]
        self._root = Root(
            _crew(plan, self._store, workers, self._clock(), counters),
            [rank for rank in groups if rank != ROOT],
            self._archive,
            Goal(plan.seconds or math.inf, plan.fleet.max_items or math.inf, until_dry=not plan.fuzzers),
            _patience(plan),
            Planner(plan.fleet, scheduler_named(plan.fleet.scheduler, plan.engine.plugins), counters),
            Parking(len(workers), plan.parking_beside) if plan.parking_beside else None,
            AdaptiveFocus(counters) if plan.fleet.focus == "adaptive" else None,
        )
        self._lineage = Lineage(plan.peer.name)
        self._domains = _coordinator(plan, counters)
        if self._domains:
            self._root.on_value_profile = self._domains.observe
        records = self._archive.recover()
        self._root.resume(records)
        known = {(record.source, record.name) for record in records if isinstance(record, Imported)}
        names = (
            name
            for name in sorted(seed.name for seed in plan.seeds.glob("*"))
            if (SEED_SOURCE, name) not in known
        )
        self._take([Entry(SEED_SOURCE, name, (plan.seeds / name).read_bytes()) for name in names])
        self._scanner = QueueScanner(plan.fuzzers, known, self._lineage, originals_only=not plan.attached)
        self._phases.charge("master.start_ns")

    def serve(self) -> FleetStatus:
        root = self._root
        next_status = 0.0
        with contextlib.closing(self._archive):
            while not root.finished:
                _turn(root, self._link, self._phases, self._clock)
                if self._plan.fuzzers and root.stop_reason is None:
                    self._take(self._scanner.scan(_SCAN_BACKLOG - len(root.ledger.unsurveyed)))
                    self._phases.charge("master.scan_ns")
                if self._domains:
                    self._domains.advance(self._clock())
                    self._phases.charge("master.value_domains_ns")
                if (now := self._clock()) >= next_status:
                    next_status = now + _STATUS_SECONDS
                    self._archive.flush()
                    post_status(self._plan, self.status())
                    if self._plan.stop_file.exists():
                        root.stop("interrupted", now)
                    self._phases.charge("master.status_ns")
        if self._domains:
            self._domains.close()
        return self.status()

    def status(self) -> FleetStatus:
        root, ledger = self._root, self._root.ledger
        return FleetStatus(
            counters=dict(root.totals()),
            kept={str(kind): count for kind, count in ledger.kept.items()},
            edges=len(ledger.edges),
            deepest=ledger.deepest,
            seconds_to_target=ledger.seconds_to_target,
            waiting=len(root.crew.frontier),
            parked=root.crew.parked,
            bad_seeds={name: outcome.value for name, outcome in ledger.bad_seeds.items()},
            silent_workers=root.crew.silent if root.finished else [],
            stop_reason=root.stop_reason,
            failure=root.failure,
        )

    def _clock(self) -> float:
        return time.monotonic() - self._plan.time_zero

    def _take(self, entries: list[Entry]) -> None:
        ledger = self._root.ledger
        for source, name, data, listed_as in entries:
            if (digest := digest_of(data)) not in ledger:
                self._store.put(digest, data)
                concolic = self._lineage.is_concolic(source, listed_as)
                self._root.offer(Imported(digest, source, name.encode(errors="replace").decode(), concolic))
            elif source != SEED_SOURCE:
                self._root.crew.counters["scheduler.content_duplicates"] += 1
                if digest in ledger.seeds and ledger.seeds[digest].concolic:
                    self._lineage.mark(source, listed_as)


def serve_as_root(plan: Plan, link: Link, groups: dict[int, list[int]], counters: Counter[str]) -> bool:
    """Returns whether every rank has been seen to stop."""
    rank = None
    try:
        rank = RootRank(plan, link, groups, counters)
        status = rank.serve()
        orderly = not status.silent_workers
    except (SymfleetError, OSError) as error:
        status = rank.status() if rank else FleetStatus()
        status.stop_reason, status.failure = "failed", explain(error)
        orderly = False
    status.finished = True
    post_status(plan, status)
    return orderly


def post_status(plan: Plan, status: FleetStatus) -> None:
    write_atomically(plan.status_file, msgspec.json.encode(status))


def _turn(master: Root | Deputy, link: Link, phases: Phases, clock: Callable[[], float]) -> None:
    arrived = link.receive()
    phases.charge("master.receive_ns")
    now = clock()
    for rank, message in arrived:
        master.receive(rank, message, now)
    phases.charge("master.admit_ns")
    master.crew.counters["master.cpu_ns"] = time.process_time_ns()
    master.advance(now)
    link.send(master.crew.outbox)
    master.crew.outbox.clear()
    phases.charge("master.dispatch_ns")
    if not master.finished:
        link.nap()
        phases.charge("master.idle_ns")


def _crew(plan: Plan, store: Store, workers: list[int], now: float, counters: Counter[str]) -> Crew:
    lease = store.lease if plan.masters > 1 else None
    frontier = Frontier(lease, revisits=plan.seconds is not None or bool(plan.fuzzers))
    crew = Crew(workers, frontier, _patience(plan), now, HISTORY, counters)
    crew.on_one_host = bool(plan.rank_cpus)
    return crew


def _coordinator(plan: Plan, counters: Counter[str]) -> "Coordinator | None":
    if plan.value_profile is None:
        return None
    # Only here, since they import NumPy.
    from symfleet.value_domains.admission import Thresholds
    from symfleet.value_domains.coordinator import Coordinator
    from symfleet.value_domains.folder import DomainFolder

    return Coordinator(
        DomainFolder(plan.value_profile, plan.program.binary), Thresholds.of(plan.engine), counters
    )


def _patience(plan: Plan) -> Patience:
    """A task may take the engine's time-out twice, once to solve and once to triage."""
    return Patience(lease=2 * plan.engine.timeout + _LEASE_SLACK)
