from hypothesis import given
from hypothesis import strategies as st

from symfleet.coverage.keyset import KeySet


@given(st.integers(1, 8), st.lists(st.tuples(st.lists(st.integers(0, 200)), st.booleans())))
def test_a_copy_that_applies_deltas_equals_the_set(history, steps):
    keys, copy, version = KeySet(history), set(), 0
    for batch, syncs in [*steps, ([], True)]:
        expected = set(batch) - keys.keys
        assert sorted(keys.add(batch)) == sorted(expected)
        if syncs and (delta := keys.delta(version)):
            assert delta.since in (0, version)
            copy.update(delta.keys)
            version = delta.version
    assert copy == keys.keys


def test_a_snapshot_is_sent_only_when_history_has_run_out():
    keys = KeySet(history=4)
    for key in range(100):
        keys.add([key])
    assert keys.delta(100) is None
    assert (keys.delta(96).since, keys.delta(96).keys) == (96, [96, 97, 98, 99])
    assert (keys.delta(50).since, sorted(keys.delta(50).keys)) == (0, list(range(100)))
