"""What the fleet's benchmarks share: the built targets, and campaigns on them."""

import dataclasses
from pathlib import Path
from typing import Any

from symfleet.build.target import load_target
from symfleet.campaign.layout import Layout
from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import CampaignSettings, FleetSettings
from symfleet.campaign.summary import Summary
from symfleet.fleet.query_log import LoggedItem, read_items

TARGETS = ("png", "xml", "libarchive")


def settings_for(name: str, folder: Path, **fields: Any) -> CampaignSettings:
    target = load_target(Path("targets", name))
    program = target.program(Path(f"results/bin/{name}.symcc").absolute(), folder)
    afl_program = dataclasses.replace(program, binary=program.binary.with_suffix(".afl"))
    return CampaignSettings(seeds=target.seeds, program=program, afl_program=afl_program, **fields)


def logged_campaign(
    name: str, folder: Path, workers: int, *, items: int | None = None, seconds: float | None = None
) -> tuple[Summary, list[LoggedItem]]:
    fleet = FleetSettings(max_items=items, log_queries=True)
    out = folder / f"{name}-{workers}"
    summary = run_campaign(
        settings_for(
            name, folder, arm="concolic", np=workers, seconds=seconds, fleet=fleet, oversubscribe=True
        ),
        out,
    )
    return summary, read_items(Layout(out).logs)
