"""A worker rank: the worker's state machine between MPI and the engine."""

import gc
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager

from symfleet.corpus.files import explain
from symfleet.errors import SymfleetError
from symfleet.fleet.link import Link
from symfleet.fleet.phases import Phases
from symfleet.fleet.protocol import Ack, Envelope, Failure, Revoke, Stop, Tally
from symfleet.fleet.worker import Runner, Worker

RunnerFactory = Callable[[Counter[str], Phases, Callable[[], bool]], AbstractContextManager[Runner]]

_ALLOCATIONS_PER_COLLECTION = 200_000


def serve_as_worker(open_runner: RunnerFactory, link: Link, counters: Counter[str]) -> None:
    # At its usual pace the collector takes a sixth of the time that Numba needs to load.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    phases = Phases(counters)
    inbox: list[Envelope] = []

    def told_to_stop() -> bool:
        """Asked in mid-task, so it only looks: the messages are handled once the task is over."""
        inbox.extend(link.receive())
        return any(isinstance(message, Stop | Revoke) for _, message in inbox)

    try:
        with open_runner(counters, phases, told_to_stop) as runner:
            worker = Worker(runner, time.monotonic)
            phases.charge("worker.start_ns")
            while not worker.finished:
                inbox.extend(link.receive())
                for _, message in inbox:
                    worker.receive(message)
                inbox.clear()
                phases.charge("worker.sync_ns")
                worked = worker.step()
                link.send(Envelope(link.master, message) for message in worker.outbox)
                worker.outbox.clear()
                phases.charge("worker.send_ns")
                if not worked and not worker.finished:
                    link.nap()
                    phases.charge("worker.wait_ns")
    except (SymfleetError, OSError) as error:
        farewell = Failure(explain(error)), Ack(0, 0, Tally(0, {}))
        link.send(Envelope(link.master, message) for message in farewell)
