"""The protocol with one rule taken out, to show that the schedules can tell."""

from collections.abc import Callable
from unittest import mock

from symfleet.fleet.deputies import Deputies
from symfleet.fleet.leases import Lease, Leases
from symfleet.fleet.sequencer import Sequencer
from symfleet.fleet.simulation.disk import ViolationError
from symfleet.fleet.simulation.schedule import run_schedule


def _any_generation(leases: Leases, generation: int, token: int) -> Lease | None:
    return leases.held.get(token)


def _ready_alone(leases: Leases, token: int) -> None:
    if leases.held[token].has_ready:
        del leases.held[token]


MUTANTS: dict[str, tuple[type, str, Callable[..., object]]] = {
    "fence": (Leases, "fence", _any_generation),
    "join": (Leases, "_join", _ready_alone),
    "ordering": (Sequencer, "put", lambda _, number, item: [item]),
    "quiescence test": (Deputies, "agree_all_idle", lambda _: True),
}


def count_violations(mutant: str, schedules: int) -> int:
    violations = 0
    with mock.patch.object(*MUTANTS[mutant]):
        for seed in range(schedules):
            try:
                run_schedule(seed)
            except ViolationError:
                violations += 1
    return violations
