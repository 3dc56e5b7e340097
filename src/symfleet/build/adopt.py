"""Writes the `target.yaml` for a user's own source, from the little that `symfleet build` is told."""

import os
import re
import tarfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from symfleet.build.recipe import NAME_PATTERN, Document
from symfleet.build.target import SEED_FOLDERS, TARGET_FILE
from symfleet.errors import SymfleetError
from symfleet.program import INPUT_MARK

_HEADER = "# Written by `symfleet build`. Delete this line to keep it from writing over your changes.\n"
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".C")
_HARNESS_FUNCTION = b"LLVMFuzzerTestOneInput"
# In order of preference: a configured tree also holds a makefile.
_SYSTEMS = {
    "CMakeLists.txt": "cmake",
    "configure": "autotools",
    "configure.ac": "autotools",
    "GNUmakefile": "make",
    "Makefile": "make",
    "makefile": "make",
}
_USUAL_INCLUDES = (".", "include", "src", "lib", "_build", "_build/include")


@dataclass(frozen=True, kw_only=True)
class Request:
    sources: Sequence[Path]
    """Source files, and at most one project: a folder or an archive."""
    program: str | None = None
    name: str | None = None
    configure: Sequence[str] = ()
    make: Sequence[str] = ()
    flags: Sequence[str] = ()


def adopt(request: Request, targets: Path) -> Path:
    """Returns the target's folder."""
    if missing := [source for source in request.sources if not source.exists()]:
        raise SymfleetError(f"{missing[0]} does not exist. Give source files, or a project's folder.")
    files = [source for source in request.sources if source.is_file() and source.suffix in _SOURCE_SUFFIXES]
    projects = [source for source in request.sources if source not in files]
    _check_form(request, files, projects)
    name = request.name or _plain_name(
        PurePosixPath(request.program).name if request.program else files[0].stem
    )
    if not re.fullmatch(NAME_PATTERN, name):
        raise SymfleetError(f"{name!r} cannot name a target. Use letters, digits, _ . + and - in --name.")
    folder = targets / name

    document: Document = {"format": 1}
    if projects:
        document["packages"] = [_package(request, projects[0], name, folder)]
    if request.program:
        document["program"] = request.program
    else:
        is_harness = any(_HARNESS_FUNCTION in file.read_bytes() for file in files)
        document["harness" if is_harness else "sources"] = [_seen_from(folder, file) for file in files]
    _write(folder, document | {"flags": list(request.flags), "arguments": [INPUT_MARK]})
    return folder


def _check_form(request: Request, files: list[Path], projects: list[Path]) -> None:
    if len(projects) > 1:
        raise SymfleetError(
            f"neither {projects[0]} nor {projects[1]} is a C or C++ file, and only one can be the project. "
            f"A target with several packages needs a {TARGET_FILE} of your own."
        )
    if bool(files) == bool(request.program):
        raise SymfleetError(
            "give either --program with the path of the program that the project builds, "
            "or a C or C++ file that defines main or LLVMFuzzerTestOneInput."
        )
    if not projects and (request.configure or request.make):
        raise SymfleetError("--configure and --make are for a project. Give its folder too.")


def _package(request: Request, project: Path, name: str, folder: Path) -> Document:
    present = _top_names(project)
    if not (system := next((system for file, system in _SYSTEMS.items() if file in present), None)):
        raise SymfleetError(
            f"{project} has no CMakeLists.txt, configure script or makefile. Name its source files, "
            "or build it yourself, once with CC=symfleet-cc and once with CC=afl-clang-fast."
        )
    if system == "make" and request.configure:
        raise SymfleetError(f"{project} has only a makefile, so --configure does nothing. Use --make.")
    package: Document = {"name": name, "source": _seen_from(folder, project), "system": system}
    package |= {"configure": list(request.configure), "make": list(request.make)}
    if not request.program:
        package |= {"include": list(_USUAL_INCLUDES), "libraries": ["**/*.a"]}
    return package


def _top_names(project: Path) -> set[str]:
    """What the project's root holds, which in an archive may lie under one top folder."""
    if project.is_dir():
        return {path.name for path in project.iterdir()}
    try:
        if zipfile.is_zipfile(project):
            with zipfile.ZipFile(project) as zipped:
                members = zipped.namelist()
        else:
            with tarfile.open(project) as archive:
                members = archive.getnames()
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise SymfleetError(
            f"{project} is no C or C++ file, folder, or whole tar or zip archive. Leave it out, or unpack it."
        ) from error
    paths = [parts for member in members if (parts := PurePosixPath(member).parts)]
    depth = len({parts[0] for parts in paths}) == 1
    return {parts[depth] for parts in paths if len(parts) > depth}


def _plain_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+-]+", "-", text).lstrip("_.+-") or "program"


def _seen_from(folder: Path, path: Path) -> str:
    return os.path.relpath(path.resolve(), folder.resolve())


def _write(folder: Path, document: Document) -> None:
    file = folder / TARGET_FILE
    if file.exists() and not file.read_bytes().startswith(_HEADER.encode()):
        raise SymfleetError(
            f"{file} is your own, and stays as it is. Choose another --name, "
            f"or build it with: symfleet run results/bin/checks/{folder.name}.json"
        )
    (folder / SEED_FOLDERS["diverse"]).mkdir(parents=True, exist_ok=True)
    file.write_bytes(_HEADER.encode() + msgspec.yaml.encode(document))
