"""Satisfies a whole magic string that the program compares byte by byte.

Such a comparison stops at its first mismatch, so the trace shows one byte of it. This source puts that byte
right, runs the program again with only the next bytes symbolic, and goes on until the comparison ends.
"""

import time
from collections.abc import Iterator, Sequence

from symfleet.concolic.allowance import Allowance
from symfleet.concolic.byte_sets import next_member, sought_values
from symfleet.concolic.jit import ONE, Record, integer, kernel
from symfleet.concolic.layout import EventKind
from symfleet.concolic.loader import load_path
from symfleet.concolic.operators import Op
from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.rung import Job
from symfleet.concolic.tracer import Tracer

MAX_LENGTH = 48
MAX_EVENTS_BETWEEN = 6
SHARE, SAVED_SECONDS = 0.25, 0.25


@kernel
def _tested_offset(path: Record, position: int) -> int:
    """The offset of the one byte that the event tests, or -1."""
    term = path.terms[path.events[position].term]
    variable = path.terms[max(term.variable, 0)]
    return integer(variable.argument) if variable.op == Op.INPUT else -1


@kernel
def in_a_loop(path: Record, position: int) -> bool:
    """Whether the same site has just matched the byte before."""
    for earlier in range(max(position - MAX_EVENTS_BETWEEN, 0), position):
        event = path.events[earlier]
        if (
            event.site == path.events[position].site
            and _tested_offset(path, earlier) == _tested_offset(path, position) - 1
        ):
            return sought_values(path, event.term, path.terms[event.term].traced)[0]
    return False


@kernel
def next_mismatch(path: Record, site: int, offset: int) -> tuple[int, int]:
    """After `site` has matched the byte at `offset`: the next that does not match, and what it should be."""
    matched, patience = -1, 0
    for position in range(path.event_count):
        event, tested = path.events[position], _tested_offset(path, position)
        starts = event.site == site and tested == offset
        patience -= 1
        if not starts and (patience < 0 or tested != matched + 1):
            continue
        traced = path.terms[event.term].traced
        if sought_values(path, event.term, traced)[0]:
            matched, patience = tested, MAX_EVENTS_BETWEEN
        elif not starts:
            sought, values = sought_values(path, event.term, traced ^ ONE)
            # A test for the terminator at another site only guards the loop.
            if sought and (event.site == site or not values[0] & ONE):
                return tested, next_member(values, 0)
    return -1, 0


class MagicSource:
    name = "magic"

    def __init__(self, tracer: Tracer, follows_switches: bool) -> None:
        self._tracer, self._allowance = tracer, Allowance(SAVED_SECONDS)
        self._last_kind = EventKind.SWITCH if follows_switches else EventKind.BRANCH
        self._loops: set[int] = set()

    def propose(self, job: Job, solved: Sequence[Proposal]) -> Iterator[Proposal]:
        """Overwrites the job's trace and path, so it comes last."""
        self._allowance.earn(SHARE * (time.monotonic() - job.started))
        if not self._allowance:
            return
        for _, digest, site, model in self._starts(job, solved):
            if not self._allowance or time.monotonic() > job.deadline:
                return
            if job.branches.claim_digest(digest):
                with self._allowance.spending():
                    changes = self._follow(job, site, model.changes[0])
                # The study's half flip: a prefix of a keyword is often another keyword, or an error path.
                for count in sorted({len(changes), len(changes) // 2} - {0, 1}):
                    yield Proposal(self.name, changes[:count])

    def _starts(self, job: Job, solved: Sequence[Proposal]) -> list[tuple[bool, int, int, Proposal]]:
        """Those at sites known to compare in a loop come first. Elsewhere a side is followed only once."""
        path, matching, starts = job.path, job.matching_positions(), []
        for model in solved:
            if model.exact and len(model.changes) == 1 and model.position in matching:
                _, site, context, kind, _ = path["events"][model.position].item()
                if in_a_loop(path, model.position):
                    self._loops.add(site)
                offset, value = model.changes[0]
                if kind <= self._last_kind and offset < len(job.data):
                    situation = (
                        (value, context, job.data[offset - 1]) if site in self._loops else (model.want,)
                    )
                    starts.append((site not in self._loops, hash((site, *situation)), site, model))
        return sorted(starts, key=lambda start: start[0])

    def _follow(self, job: Job, site: int, first: tuple[int, int]) -> list[tuple[int, int]]:
        changes, start = [first], first[0]
        while len(changes) < MAX_LENGTH and time.monotonic() + job.run_limit < job.deadline:
            data = Proposal(self.name, changes).applied_to(job.data).data
            self._tracer.run(data, job.run_limit, focus=range(start, start + MAX_LENGTH))
            job.counters["source.magic.runs"] += 1
            load_path(job.path, self._tracer.trace.record, data)
            offset, value = next_mismatch(job.path, site, start)
            if not changes[-1][0] < offset < len(data):
                break
            changes.append((offset, value))
        return changes
