"""Puts a text that was looked for in the place of the token that it was compared with, of any length."""

import zlib
from collections.abc import Iterator, Sequence

from symfleet.concolic.layout import MAX_MISMATCHES
from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.rung import Job

MAX_PER_INPUT = 256


class StringSource:
    name = "strings"

    def propose(self, job: Job, solved: Sequence[Proposal]) -> Iterator[Proposal]:
        mismatches = job.trace["mismatches"][: min(job.trace["counts"]["mismatches"], MAX_MISMATCHES)]
        seen: set[tuple[int, int, bytes]] = set()
        for start, end, site, length, letters in mismatches.tolist():
            splice = start, end, letters[:length].tobytes()
            if not start <= end <= len(job.data) or splice in seen or len(seen) == MAX_PER_INPUT:
                continue
            # At effort 0, once for each text and token at a site, wherever the token lies.
            if job.effort or job.branches.claim_digest(
                site << 32 | zlib.crc32(splice[2] + job.data[start:end][:2])
            ):
                seen.add(splice)
                yield Proposal(self.name, splice=splice)
