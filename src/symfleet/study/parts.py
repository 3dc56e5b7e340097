"""With `split`, a trial is several campaigns side by side, each with a share of the cores and seeds."""

import shutil
from pathlib import Path

import msgspec

from symfleet.campaign.settings import CampaignSettings
from symfleet.study.declaration import MAX_ROUNDS
from symfleet.study.design import Design


def planned_parts(design: Design, scratch: Path, out: Path) -> dict[Path, CampaignSettings]:
    """Each output folder with what runs into it. The seeds are dealt out like cards."""
    (working_folder := scratch / "work").mkdir()
    whole, count = design.settings(working_folder), design.setting.split
    if count == 1:
        return {out: whole}
    parts = {}
    for index in range(count):
        (seeds := scratch / f"seeds{index}").mkdir()
        for seed in design.build.target.seed_files()[index::count]:
            shutil.copy(seed, seeds)
        part = msgspec.structs.replace(whole, seeds=seeds, seed=whole.seed + index * MAX_ROUNDS)
        parts[out / f"part{index + 1}"] = part
    return parts


def part_folders(out: Path) -> list[Path]:
    return sorted(out.glob("part*")) or [out]
