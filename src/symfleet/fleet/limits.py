"""The bounds on a result, and on how long a master waits."""

from dataclasses import dataclass

from symfleet.concolic.results import BRANCH_MAP_KEYS
from symfleet.coverage.features import FEATURE_LIMIT
from symfleet.fleet.protocol import Findings
from symfleet.program import MAX_INPUT_BYTES

MAX_FINDS = 4096
MAX_PARTS = 16
MAX_RESULT_BYTES = 256 << 20
CALIBRATION_INPUTS = 256
"""The campaign's time-out comes from the run times of so many first inputs."""
HANG_SECONDS = 1.0
"""As in AFL++, a run is a hang only once it has taken this long."""


@dataclass(frozen=True)
class Patience:
    lease: float
    """How long a worker that holds work may stay silent."""
    absence: float = 180.0
    """How long a master goes on with no worker. A first start, which compiles the engine, must fit."""
    shutdown: float = 2.0


def within_bounds(findings: Findings) -> bool:
    finds = findings.finds
    if len(findings.rest) > MAX_PARTS:
        return False
    if finds and (
        len(finds) > MAX_FINDS
        or sum(find.traits.size for find in finds) > MAX_RESULT_BYTES
        or not all(
            0 < find.traits.size <= MAX_INPUT_BYTES and _all_below(find.features, FEATURE_LIMIT)
            for find in finds
        )
    ):
        return False
    return _all_below(findings.features, FEATURE_LIMIT) and _all_below(findings.branches, BRANCH_MAP_KEYS)


def _all_below(keys: list[int], limit: int) -> bool:
    return not keys or (min(keys) >= 0 and max(keys) < limit)
