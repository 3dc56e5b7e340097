"""A feature is one integer for "this edge was hit about this often in a run that ended this way".

Crashes and hangs have features of their own, so they never hide coverage from the queue.
"""

from collections.abc import Iterable

from symfleet.program import Outcome

BUCKET_BITS = 3
EDGE_BITS = 24
OUTCOME_PLANES = {Outcome.OK: 0, Outcome.CRASH: 1, Outcome.HANG: 2}
FEATURE_LIMIT = len(OUTCOME_PLANES) << EDGE_BITS << BUCKET_BITS


def feature(outcome: Outcome, edge: int, bucket: int = 0) -> int:
    return (OUTCOME_PLANES[outcome] << EDGE_BITS | edge) << BUCKET_BITS | bucket


def edges_of(features: Iterable[int]) -> set[int]:
    """The edges of runs that ended normally."""
    return {edge for key in features if (edge := key >> BUCKET_BITS) < 1 << EDGE_BITS}
