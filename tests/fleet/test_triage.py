from collections import Counter

import numpy as np
import pytest

from symfleet.concolic.results import Candidate
from symfleet.corpus.store import Store, digest_of
from symfleet.fleet import triage as triage_module
from symfleet.fleet.appraiser import Appraiser
from symfleet.fleet.limits import HANG_SECONDS
from symfleet.fleet.triage import Triage
from symfleet.program import Outcome

LIMIT = 0.02


class Target:
    """The first byte of an input is its one edge. `H` hangs, and `S` is slower than the usual limit."""

    signal = 0

    def __init__(self):
        self.counts = np.zeros(256, np.uint8)
        self.lost_seconds = 0.0

    def run(self, data, seconds):
        self.counts[:] = 0
        self.counts[data[0]] = 1
        if data[:1] == b"H" or (data[:1] == b"S" and seconds < HANG_SECONDS):
            self.lost_seconds += seconds
            return Outcome.HANG
        return Outcome.OK


@pytest.fixture
def sift(tmp_path):
    store, target, counters = Store(tmp_path, 1), Target(), Counter()
    store.begin_epoch()
    triage = Triage(target, Appraiser(None, None, hints=False, offsets=False), store, counters)

    def run(inputs):
        finds = []
        complete = triage.sift(
            b"", (Candidate(data, True, "") for data in inputs), finds, "w", LIMIT, lambda: False
        )
        return finds, complete, counters, target

    return run


def test_every_candidate_has_one_place_in_the_funnel(sift):
    finds, complete, counters, _ = sift([b"a", b"a", b"ax", b"", b"b"])
    assert ([find.digest for find in finds], complete) == ([digest_of(b"a"), digest_of(b"b")], True)
    places = {"reported": 2, "duplicate_content": 1, "duplicate_worker_map": 1, "unusable_size": 1}
    assert counters == {
        f"funnel.{name}": count
        for name, count in (places | {"generated": 5, "reported_with_edges": 2}).items()
    }


def test_a_slow_input_is_no_hang(sift):
    assert [find.outcome for find in sift([b"S"])[0]] == [Outcome.OK]


def test_many_hangs_cost_one_long_run_and_short_ones(sift):
    finds, _, _, target = sift([b"H%d" % number for number in range(200)])
    assert [find.outcome for find in finds] == [Outcome.HANG]
    assert target.lost_seconds < HANG_SECONDS + 200 * LIMIT / 4


def test_a_full_result_is_marked_incomplete(sift, monkeypatch):
    monkeypatch.setattr(triage_module, "MAX_FINDS", 2)
    finds, complete, _, _ = sift([b"a", b"b", b"c"])
    assert (len(finds), complete) == (2, False)
