"""Running a campaign for a user: under whichever launcher, with progress, and with an exit status."""

import logging
import os
import sys
from pathlib import Path

from symfleet.campaign.settings import CampaignSettings
from symfleet.cli.display import Display
from symfleet.errors import SymfleetError

_SIZE_VARIABLES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


def launcher_ranks() -> int | None:
    """The number of ranks, if the user's mpirun or srun has started this command on several."""
    size = next((int(os.environ[name]) for name in _SIZE_VARIABLES if name in os.environ), 1)
    return size if size > 1 else None


def conduct(settings: CampaignSettings, out: Path, *, quiet: bool) -> None:
    logging.basicConfig(format="symfleet: %(message)s")
    if launcher_ranks():
        _conduct_launched(settings, out, quiet)
        return
    from symfleet.campaign.run import run_campaign

    with Display(quiet) as display:
        display.finish(run_campaign(settings, out, display.show))


def _conduct_launched(settings: CampaignSettings, out: Path, quiet: bool) -> None:
    from symfleet.campaign.launched import abort_if_stuck, run_launched

    try:
        with Display(quiet) as display:
            if summary := run_launched(settings, out, display.show):
                display.finish(summary)
    except SymfleetError as error:
        print(f"symfleet: {error}", file=sys.stderr, flush=True)
        abort_if_stuck(1)
        sys.exit(1)
    abort_if_stuck(0)
