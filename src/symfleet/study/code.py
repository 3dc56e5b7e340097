"""Digests of symfleet's own source, which Snakemake's rerun triggers cannot see."""

import functools
from pathlib import Path

from symfleet.build.digest import digest_of, file_sha256, source_files
from symfleet.campaign.settings import Arm

_PACKAGE = Path(__file__).parents[1]
_SUFFIXES = (".py", ".c", ".cpp", ".h", ".html")
# The compiler and the build steps count through the digests of the binaries.
_NOT_IN_A_CAMPAIGN = (
    *("__main__.py", "analysis", "build", "bundled", "cli"),
    *("compiler", "crashes", "doctor", "study"),
)


def code_digest(*parts: str) -> str:
    """Of the named files and folders of the package, as they are now."""
    paths = [_PACKAGE / part for part in parts]
    files = [file for path in paths for file in (source_files(path) if path.is_dir() else [path])]
    return digest_of(
        [(str(file.relative_to(_PACKAGE)), file_sha256(file)) for file in files if file.suffix in _SUFFIXES]
    )


def arm_digest(arm: Arm) -> str:
    """Of the code that runs an arm. The engine has no part in the `afl` arm, which outlives its changes."""
    if arm == "afl":
        return code_digest("campaign", "channel", "native/afl")
    return code_digest(
        *sorted(path.name for path in _PACKAGE.iterdir() if path.name not in _NOT_IN_A_CAMPAIGN)
    )


planned_arm_digest = functools.cache(arm_digest)
