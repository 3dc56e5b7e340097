"""The real state machines through many simulated schedules, and how often a removed rule is noticed.

python benchmarks/fleet/schedules.py [SCHEDULES]
"""

import sys
from collections import Counter

from symfleet.fleet.simulation.mutants import MUTANTS, count_violations
from symfleet.fleet.simulation.schedule import run_schedule

MUTANT_SCHEDULES = 1000

if __name__ == "__main__":
    schedules = int(sys.argv[1]) if sys.argv[1:] else 10_000
    events = sum(map(run_schedule, range(schedules)), Counter[str]())
    print(f"{schedules:,} simulated schedules kept every promise, through:")
    for name, count in sorted(events.items()):
        print(f"{count:>12,}  {name}")
    for name in MUTANTS:
        failures = count_violations(name, MUTANT_SCHEDULES)
        print(f"without the {name}: {failures} of {MUTANT_SCHEDULES} schedules fail")
