import dataclasses
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.corpus.lineage import Lineage
from symfleet.corpus.records import Novelty, Traits
from symfleet.fleet.focus import DRY_EXPLORATIONS, AdaptiveFocus, partition, within
from symfleet.fleet.schedulers import Payoff, Score, Seed

PLAIN = Seed("digest", 10, Novelty.COUNTS, 0, False, Traits(100, 1.0), 1, 0.01)


@pytest.mark.parametrize(
    ("change", "better"),
    [
        ({"novelty": Novelty.EDGES}, True),
        ({"concolic": True}, True),
        ({"arrival": 11}, True),
        ({"traits": Traits(50_000, 1.0)}, False),
        ({"traits": Traits(100, 9.0)}, True),
        ({"finds": 4}, True),
        ({"seconds": 2.0}, False),
    ],
)
def test_every_term_of_the_score_counts(change, better):
    difference = Score().rank(dataclasses.replace(PLAIN, **change), 0) - Score().rank(PLAIN, 0)
    assert difference > 0 if better else difference < 0


def test_payoff_prefers_new_edges_and_short_runs():
    plain = dataclasses.replace(PLAIN, new_edges=2)
    best_first = [
        dataclasses.replace(plain, new_edges=9),
        plain,
        dataclasses.replace(plain, traits=Traits(100, 1.0, hits=10_000)),
        dataclasses.replace(plain, new_edges=9, traits=Traits(50_000, 1.0)),
        dataclasses.replace(plain, new_edges=0, new_counts=1),
    ]
    ranks = [Payoff().rank(seed, 0) for seed in best_first]
    assert ranks == sorted(set(ranks), reverse=True)


def test_ancestry_is_followed_through_instances_splices_and_content():
    lineage = Lineage("symcc01")
    entries = {
        ("fuzzer01", "id:000000,time:0,orig:seed"): False,
        ("fuzzer01", "id:000001,sync:symcc01,src:000007"): True,
        ("fuzzer01", "id:000002,src:000000,op:havoc"): False,
        ("fuzzer01", "id:000003,src:000002+000001,op:splice"): True,
        ("fuzzer01", "id:000004,src:000000,op:mutator"): True,
        ("fuzzer01", "id:000005,src:000004,op:havoc"): True,
        ("fuzzer01", "id:000006,time:0,orig:id:000009,src:000001,op:havoc"): False,
        ("fuzzer02", "id:000000,sync:fuzzer01,src:000003"): True,
        ("fuzzer02", "id:000001,sync:fuzzer01,src:000002"): False,
        ("fuzzer02", "id:000002,src:000000,op:havoc"): True,
    }
    for entry in entries:
        lineage.add(*entry)
    lineage.mark("fuzzer01", "id:000004,src:000000,op:mutator")
    assert {entry: lineage.is_concolic(*entry) for entry in reversed(entries)} == entries


def test_focus_narrows_once_five_offsets_have_paid_and_widens_when_dry():
    focus = AdaptiveFocus(Counter())
    assert focus.observe([100, 101, 102, 103, 103]) is None
    assert focus.observe([110]) == (68, 143)
    assert [focus.observe([]) for _ in range(DRY_EXPLORATIONS)][-2:] == [(68, 143), (36, 175)]
    assert [focus.observe([]) for _ in range(20 * DRY_EXPLORATIONS)][-1] is None
    assert focus.observe([105]) == (68, 143)


@given(st.lists(st.integers(0, 9)), st.integers(1, 16), st.integers(0, 3), st.integers(4, 99))
def test_a_partition_covers_every_allowed_byte_once_in_even_parts(weights, parts, first, beyond):
    spans = partition(weights, parts, range(first, beyond))
    assert [offset for span in spans for offset in range(*span)] == list(range(len(weights))[first:beyond])
    assert len(spans) <= parts
    weights = weights if any(weights[first:beyond]) else [1] * len(weights)
    assert all(
        sum(weights[start:end]) <= sum(weights[first:beyond]) / parts + max(weights) for start, end in spans
    )


@given(st.lists(st.integers(0, 20), min_size=4, max_size=4))
def test_a_focus_never_leaves_the_allowed_bytes(offsets):
    span, allowed = tuple(offsets[:2]), range(*sorted(offsets[2:]))
    assert set(range(*within(span, allowed))) == set(range(*span)) & set(allowed)
