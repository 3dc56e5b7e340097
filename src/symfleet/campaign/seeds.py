"""The user's seeds, checked and copied into the campaign, so that every arm starts from the same files."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from symfleet.errors import SymfleetError
from symfleet.program import MAX_INPUT_BYTES

MAX_TOTAL_BYTES = 1 << 30
_NAMED_SKIPS = 10
_UNSAFE = re.compile(r"[^A-Za-z0-9._-]")


class Seeds(NamedTuple):
    names: dict[bytes, str]
    """Each distinct content, with a name that is safe in AFL++'s file names."""
    warnings: list[str]


def read_seeds(folder: Path) -> Seeds:
    """Like AFL++ it goes into subfolders. Hidden files and folders are no seeds."""
    if not folder.is_dir():
        raise SymfleetError(f"the seed folder {folder} is no folder. Give one that holds sample inputs.")
    usable, warnings, total = [], [], 0
    for file in _files_in(folder):
        if 0 < (size := file.stat().st_size) <= MAX_INPUT_BYTES:
            usable.append(file)
            if (total := total + size) > MAX_TOTAL_BYTES:
                raise SymfleetError(
                    f"the seeds in {folder} are over 1 GiB in all. Thin them out with afl-cmin."
                )
        else:
            warnings.append(f"skipped the seed {file.name!r}: it is {'over 1 MiB' if size else 'empty'}")
    if not usable:
        raise SymfleetError(f"{folder} has no usable seed. Put in a sample input of 1 byte to 1 MiB.")
    if more := warnings[_NAMED_SKIPS:]:
        warnings[_NAMED_SKIPS:] = [f"skipped {len(more):,} more seeds that are empty or over 1 MiB"]
    names: dict[bytes, str] = {}
    for file in usable:
        names.setdefault(Path(file).read_bytes(), f"{len(names):06d}-{_UNSAFE.sub('_', file.name)[:48]}")
    return Seeds(names, warnings)


def _files_in(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(entry.path)
        elif entry.is_file():
            yield entry


def install_seeds(seeds: Seeds, folder: Path) -> None:
    draft = folder.with_suffix(".new")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    for data, name in seeds.names.items():
        (draft / name).write_bytes(data)
    draft.replace(folder)
