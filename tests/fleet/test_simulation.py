from collections import Counter

import pytest

from symfleet.fleet.simulation.mutants import MUTANTS, count_violations
from symfleet.fleet.simulation.schedule import run_schedule

SCHEDULES = 1000


def test_no_schedule_loses_or_repeats_anything():
    events = sum(map(run_schedule, range(SCHEDULES)), Counter())
    faults = (
        "duplicates",
        "dead workers",
        "hung workers",
        "oversized results",
        "kills",
        "continuations",
        "failed epochs",
    )
    remedies = ("results_fenced", "leases_expired", "tasks_reassigned", "snapshots", "deltas")
    assert all(events[name] > 20 for name in (*faults, *(f"master.{name}" for name in remedies))), events
    assert events["epochs with several masters"] > SCHEDULES / 4


@pytest.mark.parametrize("mutant", MUTANTS)
def test_the_schedules_notice_a_missing_rule(mutant):
    assert count_violations(mutant, 100) > 0
