"""Which domains the workers get. The coordinator and `symfleet verify` both decide by this."""

from typing import Annotated, NamedTuple, Self

import msgspec

from symfleet.concolic.settings import EngineSettings
from symfleet.value_domains.evidence import Evidence
from symfleet.value_domains.feedback import Count, Domain, Feedback

MILLION = 1_000_000
Positive = Annotated[int, msgspec.Meta(ge=1)]


class Thresholds(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    window: Positive
    min_observations: Positive
    min_queries: Positive
    min_validated_ppm: Annotated[int, msgspec.Meta(ge=0, le=MILLION)]
    min_solver_us: Count

    @classmethod
    def of(cls, settings: EngineSettings) -> Self:
        return cls(
            settings.value_profile_window,
            settings.value_profile_min_observations,
            settings.value_profile_feedback_min_queries,
            settings.value_profile_feedback_min_validated_ppm,
            settings.value_profile_feedback_min_solver_us,
        )

    def suppress(self, row: Feedback) -> bool:
        return (
            not row.has_overflowed
            and row.solver_queries >= self.min_queries
            and row.validated * MILLION < row.solver_queries * self.min_validated_ppm
            and row.solver_time_us >= self.min_solver_us
        )


class Decisions(NamedTuple):
    admitted: list[Domain]
    suppressed: list[Domain]


def decide(evidence: Evidence, thresholds: Thresholds) -> Decisions:
    cut = evidence.first_site_cut
    domains = [
        Domain(profile.site, profile.bits, profile.values)
        for profile in evidence.profiles
        if (cut is None or profile.site < cut)
        and not profile.saturated
        and sum(profile.counts) >= thresholds.min_observations
    ]
    failing = {row.domain for row in evidence.feedback if thresholds.suppress(row)}
    return Decisions(
        [domain for domain in domains if domain not in failing],
        [domain for domain in domains if domain in failing],
    )
