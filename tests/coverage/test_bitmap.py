import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from symfleet.coverage.bitmap import Bitmap
from symfleet.coverage.features import edges_of, feature
from symfleet.program import Outcome

AFL_BUCKETS = [(1, 1), (2, 2), (3, 3), (4, 7), (8, 15), (16, 31), (32, 127), (128, 255)]
RUNS = st.tuples(st.sampled_from(Outcome), st.dictionaries(st.integers(1, 19), st.integers(1, 255)))


def features_by_hand(outcome, hits):
    if outcome is not Outcome.OK:
        return {feature(outcome, edge) for edge in (0, *hits)}
    return {
        feature(outcome, edge, bucket)
        for edge, count in hits.items()
        for bucket, (low, high) in enumerate(AFL_BUCKETS)
        if low <= count <= high
    }


@given(st.lists(RUNS))
def test_news_are_the_features_not_merged_before(runs):
    bitmap, known = Bitmap(20), set()
    for outcome, hits in runs:
        counts = np.zeros(20, np.uint8)
        counts[list(hits)] = list(hits.values())
        news = bitmap.news(counts, outcome)
        assert set(news) == features_by_hand(outcome, hits) - known
        bitmap.merge(news)
        known.update(news)
    assert edges_of(known) == {edge for outcome, hits in runs if outcome is Outcome.OK for edge in hits}
