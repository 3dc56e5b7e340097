"""Reading a campaign's state from outside, without disturbing it."""

from pathlib import Path

from symfleet.campaign.layout import STATE_NAME, Layout
from symfleet.campaign.manifest import read_manifest
from symfleet.campaign.summary import KILLED, RUNNING, Summary, read_summary
from symfleet.corpus.files import explained
from symfleet.corpus.filesystem import try_lock


def campaign_home(out: Path) -> Path:
    """`out` may also be the folder of an AFL++ that a campaign is attached to."""
    states = (*out.glob(STATE_NAME), *sorted(out.glob(f"*/{STATE_NAME}")))
    return states[0].parent if states else out


def read_status(out: Path) -> Summary:
    with explained():
        layout = Layout(campaign_home(out))
        manifest = read_manifest(layout)
        summary = read_summary(layout.status) if layout.status.exists() else Summary(arm=manifest.arm, np=0)
        if summary.epoch < manifest.epoch:
            summary.epoch, summary.stop_reason = manifest.epoch, RUNNING
        with layout.lock.open("rb") as lock:
            if summary.stop_reason == RUNNING and try_lock(lock.fileno(), shared=True):
                summary.stop_reason = KILLED
        return summary
