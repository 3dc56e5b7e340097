"""The workflow, configs and targets that come with symfleet."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL = _PACKAGE / "bundled"

BUNDLE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parents[1]
"""A checkout's root, or the wheel's copy of it."""
WORKFLOW = BUNDLE / "workflow" / "Snakefile"


def own_or_bundled(folder: str | Path, name: str) -> Path:
    own = Path(folder, name)
    return own if own.exists() else BUNDLE / name
