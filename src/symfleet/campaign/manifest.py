"""Which campaign a folder holds, and which run of it is the current one."""

import msgspec

from symfleet.campaign.layout import Layout
from symfleet.campaign.settings import Arm
from symfleet.corpus.files import read_json
from symfleet.errors import SymfleetError

FORMAT = 1


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    arm: Arm
    attached: bool
    binaries: dict[str, str]
    """The SHA-256 of each binary whose coverage the folder records, by its role."""
    epoch: int
    """How many times the campaign has been launched."""
    launched: float
    """When this epoch began, in seconds since 1970."""
    seconds_before: float
    """What the earlier epochs used of the budget."""


def read_manifest(layout: Layout) -> Manifest:
    if not layout.manifest.is_file():
        raise SymfleetError(f"{layout.home} holds no symfleet campaign. Give the folder that -o named.")
    return read_json(layout.manifest, Manifest, FORMAT)
