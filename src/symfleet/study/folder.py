"""A study folder: making one, and running Snakemake in it."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from symfleet.build.bundle import BUNDLE
from symfleet.errors import SymfleetError

QUICK_STUDY = ("--configfile", "config/quick.yaml")
_SNAKEFILE = "Snakefile"
_COPIED = (_SNAKEFILE, "config/**/*", "profiles/**/*", "workflow/profiles/**/*")
_ELSEWHERE = ("--profile", "--executor")


def make_study_folder(folder: Path) -> list[Path]:
    """Writes the files that are missing, and returns them. It changes none that is there."""
    if (folder / _SNAKEFILE).exists() and not is_study_folder(folder):
        raise SymfleetError(f"{folder} holds another workflow's {_SNAKEFILE}. Give a new folder.")
    (folder / "targets").mkdir(parents=True, exist_ok=True)
    written = []
    for source in sorted(path for pattern in _COPIED for path in BUNDLE.glob(pattern) if path.is_file()):
        copy = folder / source.relative_to(BUNDLE)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            written.append(shutil.copyfile(source, copy))
    return written


def is_study_folder(folder: Path) -> bool:
    snakefile = folder / _SNAKEFILE
    return snakefile.is_file() and b"symfleet" in snakefile.read_bytes()


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """For the working folder. If that is no study folder, the bundled config applies."""
    snakefile = _SNAKEFILE if is_study_folder(Path()) else str(BUNDLE / _SNAKEFILE)
    # A cluster's profile gives the cores of its nodes, which this machine's must not override.
    cores = () if any(word.startswith(_ELSEWHERE) for word in arguments) else ("--cores", "all")
    return [sys.executable, "-P", "-m", "snakemake", "--snakefile", snakefile, *cores, *arguments]
