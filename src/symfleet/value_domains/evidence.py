"""What a window of records adds up to."""

import itertools
from collections.abc import Collection

import msgspec
import numpy as np

from symfleet.value_domains.feedback import Bits, Count, Feedback, Site, add_up, can_be_domain
from symfleet.value_domains.records import Record
from symfleet.value_domains.sightings import SIGHTING, merged, place_starts


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The values seen at one site, and how often each was. A saturated site lists none."""

    site: Site
    bits: Bits
    saturated: bool
    values: tuple[int, ...]
    counts: tuple[int, ...]

    @property
    def is_possible(self) -> bool:
        values_fit = not self.values if self.saturated else can_be_domain(self.values, self.bits)
        return values_fit and len(self.counts) == len(self.values) and min(self.counts, default=1) > 0


class Evidence(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    records: Count
    first_site_cut: Site | None
    """Some record left out the sites from this one up, so their profiles may be incomplete."""
    profiles: list[Profile]
    feedback: list[Feedback]

    def flaw(self) -> str | None:
        """Why no window of records can have given this, if none can."""
        if not self.records and (self.profiles or self.feedback):
            return "it has evidence but no records"
        for profile in self.profiles:
            if not profile.is_possible:
                return f"the profile of site {profile.site} has impossible values or counts"
        for row in self.feedback:
            if not row.is_conserved:
                return f"the feedback for site {row.domain.site} breaks a conservation equation"
        if any((a.site, a.bits) >= (b.site, b.bits) for a, b in itertools.pairwise(self.profiles)):
            return "a profile is repeated or out of order"
        if any(a.domain >= b.domain for a, b in itertools.pairwise(self.feedback)):
            return "a feedback row is repeated or out of order"
        return None


def gather(records: Collection[Record[Feedback]]) -> Evidence:
    rows = merged(np.frombuffer(b"".join(record.sightings for record in records), SIGHTING))
    sites, bits, values, counts = (rows[name].tolist() for name in ("site", "bits", "value", "count"))
    profiles = [
        Profile(sites[start], bits[start], False, tuple(values[start:end]), tuple(counts[start:end]))
        if counts[start]
        else Profile(sites[start], bits[start], True, (), ())
        for start, end in itertools.pairwise([*place_starts(rows).tolist(), len(rows)])
    ]
    cut = min(
        (record.first_site_cut for record in records if record.first_site_cut is not None), default=None
    )
    return Evidence(len(records), cut, profiles, add_up(row for record in records for row in record.feedback))
