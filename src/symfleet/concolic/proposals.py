"""A proposal is a few edits to the traced input. The whole input is built only when it is about to run."""

from collections.abc import Sequence
from typing import NamedTuple

from symfleet.concolic.results import Candidate
from symfleet.program import MAX_INPUT_BYTES

LENGTH_OFFSET = -1
"""In place of the offset of a byte: the value is the input's new length."""
STRETCH_OFFSET = MAX_INPUT_BYTES
"""Added to an offset: the value, a signed byte, is how many bytes to insert or delete before that offset."""


class Proposal(NamedTuple):
    maker: str
    changes: Sequence[tuple[int, int]] = ()
    """Offsets, and their new values."""
    splice: tuple[int, int, bytes] | None = None
    """Then the bytes from the first offset up to the second are replaced."""
    exact: bool = False
    position: int = 0
    want: int = 0

    def applied_to(self, data: bytes) -> Candidate:
        result, length, stretches = bytearray(data), len(data), []
        for offset, value in self.changes:
            if offset == LENGTH_OFFSET:
                length = value
            elif offset >= STRETCH_OFFSET:
                stretches.append((offset - STRETCH_OFFSET, value))
            else:
                result[offset] = value
        if length != len(data):
            result = result[:length].ljust(length, b"\0")
        for end, by in sorted(stretches, reverse=True):
            # A longer token repeats its last byte, which the lexer has just accepted.
            result[max(end + by - 256, 0) if by > 127 else end : end] = (
                b"" if by > 127 else result[end - 1 : end] * by
            )
        if self.splice:
            result[self.splice[0] : self.splice[1]] = self.splice[2]
        return Candidate(bytes(result), self.exact and not stretches, self.maker, self.position, self.want)
