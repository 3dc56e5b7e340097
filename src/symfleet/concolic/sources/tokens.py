"""Tries dictionary tokens where the solver changed a byte: the program looks there, and for that byte."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.rung import Job

MAX_PER_INPUT = 64


class TokenSource:
    name = "dictionary"

    def __init__(self, tokens: Sequence[bytes], seed: int) -> None:
        self._tokens, self._random = tokens, random.Random(seed)
        self._beginning_with = defaultdict(list)
        for token in tokens:
            self._beginning_with[token[0]].append(token)

    def propose(self, job: Job, solved: Sequence[Proposal]) -> Iterator[Proposal]:
        places = sorted(
            {change for model in solved if 0 <= (change := min(model.changes))[0] < len(job.data)}
        )
        for offset, value in self._random.sample(places, min(len(places), MAX_PER_INPUT // 2)):
            token = self._random.choice(self._beginning_with.get(value, self._tokens))
            for end in (offset + len(token), offset):
                yield Proposal(self.name, splice=(offset, end, token))
