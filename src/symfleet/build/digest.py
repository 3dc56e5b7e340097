"""Digests of build inputs. They depend on content alone, so they are the same in every checkout."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

# A user's source tree may hold the study folder, whose output must not count as source.
NOT_SOURCE = (".git", ".snakemake", ".venv", "__pycache__")
RESULTS = Path("results")


def digest_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


def file_sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def files_digest(files: Iterable[Path]) -> str:
    return digest_of([(file.name, file_sha256(file)) for file in files])


def not_source(folder: str, names: Iterable[str]) -> set[str]:
    """Which entries of a folder in a source tree to leave out, in the form that `copytree` takes."""
    results = RESULTS.resolve()
    return {name for name in names if name in NOT_SOURCE or Path(folder, name) == results}


def source_files(tree: Path) -> list[Path]:
    found = []
    for folder, subfolders, names in os.walk(tree):
        subfolders[:] = set(subfolders) - not_source(folder, subfolders)
        found += [Path(folder, name) for name in set(names) - not_source(folder, names)]
    return sorted(filter(Path.is_file, found))


def content_digest(path: Path) -> str:
    """The digest of a file, or of the names and contents of all that a folder holds."""
    if path.is_file():
        return file_sha256(path)
    return digest_of([(str(file.relative_to(path)), file_sha256(file)) for file in source_files(path)])
