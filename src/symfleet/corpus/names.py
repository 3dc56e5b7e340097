"""AFL++'s names for kept inputs, such as `id:000012,src:000003,time:850,op:havoc,+cov`."""

import os
from pathlib import Path
from typing import Literal

Kind = Literal["queue", "crashes", "hangs"]
KINDS: tuple[Kind, ...] = ("queue", "crashes", "hangs")


def entry_names(folder: Path) -> list[str]:
    """The kept inputs in a folder, which AFL++ may not have made yet or may have just moved."""
    try:
        return [name for name in os.listdir(folder) if name.startswith("id:")]  # noqa: PTH208
    except FileNotFoundError:
        return []


def first_name(name: str) -> str:
    """The name that an entry had before AFL++ renumbered it on a resume. For a seed, its file's name."""
    return name.partition(",orig:")[2] or name


def field(name: str, key: str) -> str | None:
    _, found, rest = name.partition(f",{key}:")
    return rest.partition(",")[0] if found else None


def has_new_edges(name: str) -> bool:
    return ",+cov" in name
