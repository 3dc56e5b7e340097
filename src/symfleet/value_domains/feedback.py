"""A domain, and what came of trying it."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

import msgspec

MAX_SITES = 512
"""In one record. It also has at most this many feedback rows."""
MAX_VALUES = 8
MAX_COUNT = 2**64 - 1

Count = Annotated[int, msgspec.Meta(ge=0)]
Site = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
Bits = Annotated[int, msgspec.Meta(ge=1, le=64)]


def can_be_domain(values: Sequence[int], bits: int) -> bool:
    ascending = all(low < high for low, high in itertools.pairwise([-1, *values, 1 << bits]))
    return ascending and 1 <= len(values) <= MAX_VALUES


class Domain(msgspec.Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """With the executable's digest, which its record or artifact holds, this is the key of all feedback."""

    site: Site
    bits: Bits
    values: tuple[int, ...]

    def __post_init__(self) -> None:
        if not can_be_domain(self.values, self.bits):
            raise ValueError(f"a domain has 1 to {MAX_VALUES} ascending values that fit its bits")


class Feedback(msgspec.Struct, forbid_unknown_fields=True):
    domain: Domain
    attempts: Count
    prefilter_rejects: Count
    solver_queries: Count
    sat: Count
    validated: Count
    validation_failures: Count
    solver_unsat: Count
    unknown: Count
    solver_time_us: Count

    @classmethod
    def untried(cls, domain: Domain) -> Self:
        return cls(domain, *(0 for _ in cls.__struct_fields__[1:]))

    @property
    def counts(self) -> tuple[int, ...]:
        return msgspec.structs.astuple(self)[1:]

    @property
    def is_conserved(self) -> bool:
        return (
            self.attempts == self.prefilter_rejects + self.solver_queries
            and self.solver_queries == self.sat + self.solver_unsat + self.unknown
            and self.sat == self.validated + self.validation_failures
        )

    @property
    def has_overflowed(self) -> bool:
        return max(self.counts) > MAX_COUNT


def add_up(rows: Iterable[Feedback]) -> list[Feedback]:
    """One row for each exact domain, in order."""
    counts: dict[Domain, list[tuple[int, ...]]] = {}
    for row in rows:
        counts.setdefault(row.domain, []).append(row.counts)
    return [Feedback(domain, *map(sum, zip(*counts[domain], strict=True))) for domain in sorted(counts)]
