"""The engine's branch map: a set of keys that only grows, and says what is no longer worth solving.

The first keys are the sides of branches that some run has taken. The others are digests: of a side in some
context, or of the n-th try at a side.
"""

import mmap
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.jit import Record, Word, kernel, word
from symfleet.concolic.layout import HIT_MAP_SIZE
from symfleet.concolic.records import mapped_record
from symfleet.concolic.results import BRANCH_MAP_KEYS
from symfleet.concolic.words import mix

_MAX_NEWS = 1 << 20
_NEWS = np.dtype([("count", "i8"), ("keys", "u4", _MAX_NEWS)])


class BranchMap:
    """A byte for each key, so that workers who share the file lose nothing when they race."""

    def __init__(self, shared_file: Path | None = None) -> None:
        if shared_file is None:
            memory = mmap.mmap(-1, BRANCH_MAP_KEYS, flags=mmap.MAP_PRIVATE)
        else:
            with shared_file.open("a+b") as file:
                os.truncate(file.fileno(), BRANCH_MAP_KEYS)
                memory = mmap.mmap(file.fileno(), BRANCH_MAP_KEYS)
        self.flags = np.frombuffer(memory, np.uint8)
        self.news = mapped_record(_NEWS)

    def take_news(self) -> NDArray[np.uint32]:
        """The keys that this engine has added since the last call."""
        keys: NDArray[np.uint32] = self.news["keys"][: self.news["count"]].copy()
        self.news["count"] = 0
        return keys

    def merge(self, keys: NDArray[np.uint32]) -> None:
        self.flags[keys] = 1

    def claim_digest(self, digest: int) -> bool:
        """Adds the key of any number. False if it was there."""
        return _claim_digest(self.flags, self.news, word(digest % 2**64))


@kernel
def key_of(digest: Word) -> Word:
    return word(HIT_MAP_SIZE) + digest % word(BRANCH_MAP_KEYS - HIT_MAP_SIZE)


@kernel
def claim(flags: Record, news: Record, key: Word) -> bool:
    """Adds the key. False if it was there."""
    if flags[key]:
        return False
    flags[key] = 1
    if news.count < _MAX_NEWS:
        news.keys[news.count] = key
        news.count += 1
    return True


@kernel
def _claim_digest(flags: Record, news: Record, digest: Word) -> bool:
    return claim(flags, news, key_of(mix(digest, digest >> 32)))


@kernel
def claim_try(flags: Record, news: Record, digest: Word, tries: int) -> bool:
    """Takes one of a number of tries that all workers share. False if none is left."""
    if flags[key_of(mix(digest, word(tries - 1)))]:
        return False
    for number in range(tries):  # noqa: SIM110  (Numba has no `any` over a generator)
        if claim(flags, news, key_of(mix(digest, word(number)))):
            return True
    return False


@kernel
def mark_covered(flags: Record, news: Record, hit_words: Record) -> None:
    for place in range(len(hit_words)):
        hits = hit_words[place]
        if hits:
            for byte in range(8):
                if hits >> 8 * byte & word(255):
                    claim(flags, news, word(8 * place + byte))
