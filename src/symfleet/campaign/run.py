"""Run a campaign, or resume it."""

from pathlib import Path

from symfleet.campaign.allocation import allocate
from symfleet.campaign.checks import check_files
from symfleet.campaign.cores import check_np, claim_cpus, confined
from symfleet.campaign.folder import take_folder
from symfleet.campaign.mpirun import Mpirun
from symfleet.campaign.settings import CampaignSettings
from symfleet.campaign.summary import Summary
from symfleet.campaign.supervisor import Listener, Supervisor
from symfleet.channel.libraries import build_libraries
from symfleet.concolic.warm import warm_engine
from symfleet.corpus.files import explained

__all__ = ["Summary", "run_campaign"]


def run_campaign(settings: CampaignSettings, out: Path, listener: Listener | None = None) -> Summary:
    """Claims np cores, waiting for them if need be, and writes `out/summary.json`.

    `listener` gets the summary so far about once a second. Ctrl-C and SIGTERM end the campaign cleanly,
    with the stop reason `interrupted`. A campaign that fails raises SymfleetError, and can be resumed.
    """
    with explained():
        check_files(settings)
        if not settings.oversubscribe:
            check_np(settings.np)
        shared = settings.oversubscribe or settings.attachment is not None
        with take_folder(settings, out) as folder:
            if spent := folder.spent(settings.seconds):
                return spent
            if settings.arm != "afl" and settings.engine.engine == "builtin":
                warm_engine()
            build_libraries(settings.channel_in_use)
            with claim_cpus(settings.np, shared=shared) as claim:
                allocation = allocate(settings, claim.cpus)
                with confined(allocation.cpus):
                    return Supervisor(settings, folder, allocation, listener).run(Mpirun, claim.locks)
