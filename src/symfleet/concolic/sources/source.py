"""What a source is."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.rung import Job


class Source(Protocol):
    name: str

    def propose(self, job: Job, solved: Sequence[Proposal]) -> Iterable[Proposal]:
        """`solved` is what the rungs made. Proposals pass the same coverage check as those."""
