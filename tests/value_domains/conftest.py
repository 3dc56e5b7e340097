from collections import Counter

import msgspec
import numpy as np
import pytest

from symfleet.value_domains.admission import Thresholds
from symfleet.value_domains.coordinator import Coordinator
from symfleet.value_domains.feedback import Domain, Feedback
from symfleet.value_domains.folder import DomainFolder
from symfleet.value_domains.records import Record
from symfleet.value_domains.sightings import SIGHTING, merged, within_limit

DEFAULTS = {
    "window": 256,
    "min_observations": 8,
    "min_queries": 8,
    "min_validated_ppm": 125_000,
    "min_solver_us": 1000,
}


class Master:
    """A coordinator on a folder of its own, which is given made-up records of 8-bit comparisons."""

    def __init__(self, home, **thresholds):
        (home / "program").write_bytes(b"program")
        self.folder = DomainFolder(home / "value-profile", home / "program")
        self.restart(**thresholds)

    def restart(self, **thresholds):
        self.counters = Counter()
        self.coordinator = Coordinator(self.folder, Thresholds(**DEFAULTS | thresholds), self.counters)

    def see(self, values_by_site, *feedback, times=8):
        rows = [(site, 8, value, times) for site, values in values_by_site.items() for value in values]
        kept, cut = within_limit(merged(np.array(rows, SIGHTING)))
        record = Record(self.folder.executable, kept.tobytes(), cut, list(feedback))
        self.coordinator.observe(msgspec.msgpack.encode(record))
        self.coordinator.review()

    @staticmethod
    def tried(site, values, queries=8, validated=0, microseconds=1000, rejects=0):
        return msgspec.structs.replace(
            Feedback.untried(Domain(site, 8, values)),
            attempts=queries + rejects,
            prefilter_rejects=rejects,
            solver_queries=queries,
            sat=validated,
            validated=validated,
            solver_unsat=queries - validated,
            solver_time_us=microseconds,
        )

    def published(self):
        """What a worker would use."""
        current = self.folder.read_current()
        return {domain.site: domain.values for domain in current.domains} if current else {}

    def latest(self):
        return list(self.folder.artifacts().values())[-1]


@pytest.fixture(scope="session")
def new_master(tmp_path_factory):
    return lambda **thresholds: Master(tmp_path_factory.mktemp("campaign"), **thresholds)


@pytest.fixture
def master(new_master):
    return new_master()
