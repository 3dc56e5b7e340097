"""Swaps whole fields, elements and chunks between inputs.

The sites that first test a byte say what state the parser is in there. A stretch of one input fits into
another between two places in the same states as its own two ends. This reaches branches that depend on
earlier input only through control flow, which no trace shows.
"""

import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symfleet.concolic.jit import Record, kernel
from symfleet.concolic.layout import EventKind
from symfleet.concolic.loader import byte_term
from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.rung import Job
from symfleet.concolic.workspace import NEVER

TRIES = (16, 64, 128)
"""For one visit, by effort."""
MAX_INPUT_BYTES, MAX_PLACES = 1 << 14, 512
TESTS_IN_A_STATE = 3
DONORS_PER_STATE = 32
MEAN_PLACES = 6
MAX_KEPT_BYTES, BYTES_PER_PLACE = 24 << 20, 80
"""Past this, all donors are forgotten."""
END = -1


class Outline(NamedTuple):
    """An input with the places at which it can be cut. The last is its end."""

    data: bytes
    offsets: list[int]
    states: list[int]


@kernel
def find_places(path: Record, places: Record) -> int:
    """A byte that is tested by itself is a place, and so is the start of a wider field."""
    count = 0
    for offset in range(path.length):
        variable = byte_term(path, offset)
        if not variable or count == len(places):
            continue
        byte, state, tests = path.terms[variable], 0, 0
        position = path.bytes[byte.entries].first_event
        while position != NEVER and tests < TESTS_IN_A_STATE:
            event = path.events[position]
            if event.kind <= EventKind.SWITCH:
                state, tests = (31 * state + event.site) & 0xFFFFFFFF, tests + 1
            position = event.next_on_byte
        state = state if tests else path.events[byte.needed].site
        if tests or not count or state != places[count - 1, 1]:
            places[count, 0], places[count, 1] = offset, state
            count += 1
    return count


class FragmentSource:
    name = "fragments"

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._places = np.empty((MAX_PLACES, 2), np.int64)
        self._donors: defaultdict[int, dict[int, tuple[Outline, int]]] = defaultdict(dict)
        self._kept_bytes = 0

    def propose(self, job: Job, solved: Sequence[Proposal]) -> Iterator[Proposal]:
        count = find_places(job.path, self._places) if len(job.data) <= MAX_INPUT_BYTES else 0
        if not count:
            return
        self._kept_bytes += len(job.data) + BYTES_PER_PLACE * count
        if self._kept_bytes > MAX_KEPT_BYTES:
            self._donors.clear()
            self._kept_bytes = 0
        offsets, states = self._places[:count].T.tolist()
        own = Outline(job.data, [*offsets, len(job.data)], [*states, END])
        places = defaultdict(list)
        for place, state in enumerate(own.states):
            places[state].append(place)
        distinct, choice = list(places)[:-1], self._random.choice
        for state in distinct:
            self._donors[state][self._random.randrange(DONORS_PER_STATE)] = own, choice(places[state])
        # By state first, so that a rare one counts as much as that of a long text.
        for state in self._random.choices(distinct, k=TRIES[job.effort]):
            start, (donor, first) = choice(places[state]), choice(list(self._donors[state].values()))
            end, last = self._matching_ends(places, start, donor, first)
            fragment = donor.data[donor.offsets[first] : donor.offsets[last]]
            if fragment != own.data[own.offsets[start] : own.offsets[end]]:
                yield Proposal(self.name, splice=(own.offsets[start], own.offsets[end], fragment))

    def _matching_ends(
        self, places: dict[int, list[int]], start: int, donor: Outline, first: int
    ) -> tuple[int, int]:
        """Either stretch may be empty, which makes an insertion or a deletion."""
        last = min(first + int(self._random.expovariate(1 / MEAN_PLACES)), len(donor.states) - 1)
        earliest = min(start + (last == first), places[END][0])
        while places.get(donor.states[last], [-1])[-1] < earliest:
            last += 1
        ends = places[donor.states[last]]
        return ends[bisect_left(ends, earliest)], last
