"""Taking a campaign's folder: refuse one that is live or is another's, and resume one that is ours."""

import contextlib
import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from symfleet.campaign.command import record_command
from symfleet.campaign.finds import finds, record_afl_times
from symfleet.campaign.layout import Layout
from symfleet.campaign.manifest import Manifest, read_manifest
from symfleet.campaign.seeds import Seeds, install_seeds, read_seeds
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import Summary, read_summary
from symfleet.corpus.archive import HINTS_FOLDER
from symfleet.corpus.files import write_json
from symfleet.corpus.filesystem import probe_filesystem, try_lock
from symfleet.corpus.names import KINDS
from symfleet.corpus.records import SEED_SOURCE
from symfleet.errors import SymfleetError

_SWEEP_SECONDS = 3.0
"""How long the lock of a killed campaign may outlast it, while its warden clears up."""


class Folder(NamedTuple):
    layout: Layout
    lock: int
    binaries: dict[str, str]
    earlier: Summary
    """What the earlier epochs did. Its `epoch` is 0 for a new campaign."""
    warnings: list[str]

    def spent(self, budget: float | None) -> Summary | None:
        """The summary of a campaign that has used all of this budget."""
        if budget is None or self.earlier.seconds < budget:
            return None
        self.earlier.stop_reason = "time"
        write_json(self.layout.summary, self.earlier)
        return self.earlier


@contextlib.contextmanager
def take_folder(settings: CampaignSettings, out: Path) -> Iterator[Folder]:
    attachment = settings.attachment
    layout = Layout(out.absolute() / attachment.name, True) if attachment else Layout(out.absolute())
    _check_is_ours(layout)
    seeds = read_seeds(settings.seeds) if settings.seeds else None
    if seeds is None and not attachment and not layout.manifest.exists():
        raise SymfleetError("a new campaign needs seeds. Give a folder of sample inputs with -i.")
    binaries = _digests(settings)
    layout.state.mkdir(parents=True, exist_ok=True)
    probe_filesystem(layout.state)
    with _locked(layout) as lock:
        warnings = list(seeds.warnings) if seeds else []
        earlier = _earlier_epochs(layout, settings, binaries)
        if earlier is None:
            earlier = Summary(arm=settings.arm, np=settings.np, epoch=0)
            if seeds:
                install_seeds(seeds, layout.seeds)
        elif seeds and _has_other_seeds(layout, seeds):
            warnings.append("the new seeds are not used: a resumed campaign keeps those that it began with")
        layout.logs.mkdir(exist_ok=True)
        yield Folder(layout, lock, binaries, earlier, warnings)


def begin_epoch(folder: Folder, settings: CampaignSettings) -> Manifest:
    manifest = Manifest(
        arm=settings.arm,
        attached=folder.layout.attached,
        binaries=folder.binaries,
        epoch=folder.earlier.epoch + 1,
        launched=time.time(),
        seconds_before=folder.earlier.seconds,
    )
    write_json(folder.layout.manifest, manifest)
    record_command(folder.layout, settings)
    folder.layout.summary.unlink(missing_ok=True)
    return manifest


def _check_is_ours(layout: Layout) -> None:
    home = layout.home
    if home.exists() and not home.is_dir():
        raise SymfleetError(f"{home} is a file. Give a folder for the campaign's output.")
    if (
        home.is_dir()
        and not layout.state.is_dir()
        and any(path.name != "lost+found" for path in home.iterdir())
    ):
        raise SymfleetError(
            f"{home} holds files that are no symfleet campaign. Give a new or an empty folder."
        )


@contextlib.contextmanager
def _locked(layout: Layout) -> Iterator[int]:
    lock = os.open(layout.lock, os.O_RDWR | os.O_CREAT, 0o644)
    try:
        deadline = time.monotonic() + _SWEEP_SECONDS
        while not try_lock(lock):
            if time.monotonic() > deadline:
                raise SymfleetError(
                    f"another campaign is running in {layout.home}. Stop it, or give another output folder."
                )
            time.sleep(0.05)
        yield lock
    finally:
        os.close(lock)


def _digests(settings: CampaignSettings) -> dict[str, str]:
    digests = {}
    for role, program in (("symcc", settings.program), ("afl", settings.afl_program)):
        if program:
            with program.binary.open("rb") as binary:
                digests[role] = hashlib.file_digest(binary, "sha256").hexdigest()
    return digests


def _earlier_epochs(layout: Layout, settings: CampaignSettings, binaries: dict[str, str]) -> Summary | None:
    if not layout.manifest.exists():
        return None
    manifest = read_manifest(layout)
    earlier = Summary(arm=manifest.arm, np=settings.np)
    if layout.status.exists():
        earlier = read_summary(layout.status)
    earlier.epoch = manifest.epoch
    if settings.seeds and _never_got_going(layout, earlier):
        _clear(layout)
        return None
    if manifest.binaries != binaries or (manifest.arm == "afl") != (settings.arm == "afl"):
        raise SymfleetError(
            f"{layout.home} holds a campaign of the arm {manifest.arm} on other binaries. "
            "Resume it with the binaries that began it, or give another output folder."
        )
    record_afl_times(layout, manifest)
    return earlier


def _never_got_going(layout: Layout, earlier: Summary) -> bool:
    """Such a folder holds only a mistake, and must not bind the corrected command to it."""
    stalled = earlier.stop_reason == "failed" or not (earlier.generated or earlier.afl_executions)
    return stalled and all(find.source == SEED_SOURCE for find in finds(layout.home))


def _clear(layout: Layout) -> None:
    layout.manifest.unlink()
    made = (
        *layout.fuzzers(),
        *(layout.concolic / kind for kind in (*KINDS, HINTS_FOLDER)),
        layout.timeline,
        layout.value_profile,
        *layout.state.iterdir(),
    )
    for path in made:
        if path.is_dir():
            shutil.rmtree(path)
        elif path != layout.lock:
            path.unlink(missing_ok=True)


def _has_other_seeds(layout: Layout, seeds: Seeds) -> bool:
    return not seeds.names.keys() <= {path.read_bytes() for path in layout.seeds.glob("*")}
