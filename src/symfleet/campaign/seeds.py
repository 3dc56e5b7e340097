"""The user's seeds, checked and copied into the campaign, so that every arm starts from the same files."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from symfleet.errors import SymfleetError
from symfleet.program import MAX_INPUT_BYTES


class Seeds(NamedTuple):
    names: dict[bytes, str]
    """Each distinct content, with a name that is safe in AFL++'s file names."""
    warnings: list[str]


def read_seeds(folder: Path) -> Seeds:
    """Like AFL++ it goes into subfolders. Hidden files and folders are no seeds."""
    if not folder.is_dir():
        raise SymfleetError(f"the seed folder {folder} is no folder. Give one that holds sample inputs.")
    seeds = Seeds({}, [])
    for path in sorted(folder.rglob("*")):
        if not path.is_file() or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        if 0 < (size := path.stat().st_size) <= MAX_INPUT_BYTES:
            name = re.sub(r"[^A-Za-z0-9._-]", "_", path.name)[:48]
            seeds.names.setdefault(path.read_bytes(), f"{len(seeds.names):06d}-{name}")
        else:
            seeds.warnings.append(
                f"skipped the seed {path.name!r}: it is {'over 1 MiB' if size else 'empty'}"
            )
    if not seeds.names:
        raise SymfleetError(f"{folder} has no usable seed. Put in a sample input of 1 byte to 1 MiB.")
    return seeds


def install_seeds(seeds: Seeds, folder: Path) -> None:
    draft = folder.with_suffix(".new")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    for data, name in seeds.names.items():
        (draft / name).write_bytes(data)
    draft.replace(folder)
