"""What a user can set about the channel. Each setting has its description and its variable beside it."""

from typing import Annotated

import msgspec

from symfleet.concolic.settings import about


class ChannelSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    live_channel: Annotated[
        bool,
        about(
            "Deliver finds and hints to running AFL++ instances at once. Off: only AFL++'s own sync.",
            "SYMFLEET_LIVE_CHANNEL",
        ),
    ] = True
    share_finds: Annotated[
        bool,
        about("The channel also carries each AFL++ instance's finds to the others.", "SYMFLEET_SHARE_FINDS"),
    ] = True
    pinned_havoc: Annotated[
        bool,
        about(
            "AFL++ mutates each find that the channel brings at once, and keeps its solved bytes.",
            "SYMFLEET_PINNED_HAVOC",
        ),
    ] = True
    data_coverage: Annotated[
        bool,
        about(
            "Show every second AFL++ instance how far `memcmp`, `strcmp` and their kin match.",
            "SYMFLEET_DATA_COVERAGE",
        ),
    ] = False
    afl_control: Annotated[
        bool, about("In a study, the `afl` arm heeds this group too, as a control for the hybrid.")
    ] = False

    def in_arm(self, arm: str) -> "ChannelSettings":
        """The `afl` arm is the baseline, and so is plain AFL++ unless it is asked to be the control."""
        heeded = arm == "hybrid" or (arm == "afl" and self.afl_control)
        return (
            msgspec.structs.replace(self, afl_control=arm == "afl")
            if heeded
            else ChannelSettings(live_channel=False)
        )
