"""Which ranks are masters, and whose workers the others are."""

import itertools
import math

ROOT = 0


def masters_among(ranks: int, workers_per_master: int) -> int:
    """The fewest that keep every group within its size, but never a master without a worker."""
    return max(1, min(math.ceil(ranks / (workers_per_master + 1)), ranks // 2))


def assign_groups(ranks: int, masters: int) -> dict[int, list[int]]:
    """Each master's workers. A group is a run of ranks, so that it tends to share a host."""
    starts = [ranks * group // masters for group in range(masters + 1)]
    return {start: list(range(start + 1, end)) for start, end in itertools.pairwise(starts)}
