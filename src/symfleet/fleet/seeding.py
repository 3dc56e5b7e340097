"""One random seed for each instance and worker, from the campaign's."""

import random


def derive_seed(seed: int, *place: str | int) -> int:
    """The same in every arm, which is what pairs the campaigns of a round."""
    return random.Random(repr((seed, *place))).getrandbits(31)
