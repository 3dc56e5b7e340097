"""Everything that determines a campaign."""

import re
from pathlib import Path
from typing import Literal

import msgspec

from symfleet.channel.settings import ChannelSettings
from symfleet.concolic.settings import EngineSettings, Seconds
from symfleet.errors import SymfleetError
from symfleet.fleet.settings import Count
from symfleet.fleet.settings import FleetSettings as FleetSettings
from symfleet.program import Program

Arm = Literal["afl", "concolic", "hybrid", "serial"]


class AflSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Changes to what every AFL++ instance is started with."""

    arguments: tuple[str, ...] = ()
    environment: dict[str, str] = {}
    seeded: bool = True
    """Whether it gets a random seed by -s, with which AFL++ also stops favouring fast inputs."""


class Attachment(msgspec.Struct, frozen=True):
    """An AFL++ that the user started."""

    fuzzer: str
    """The instance whose queue is read."""
    name: str
    """The concolic side's own folder in the sync folder."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", self.name) or self.name == self.fuzzer:
            raise SymfleetError(
                f"{self.name!r} cannot name the concolic side. Use up to 32 letters, digits, _ or -, "
                "and not the name of an AFL++ instance."
            )


class CampaignSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    arm: Arm
    """`serial` is `concolic` on one core."""
    np: Count = 1
    """The hardware threads that the campaign may use, everything in it included."""
    seconds: Seconds | None = None
    """The budget, over all resumes. Without one a campaign runs until it is dry or interrupted."""
    seed: int = 0
    """Every AFL++ instance and every worker derives its random seed from this."""
    seeds: Path | None = None
    """The folder of first inputs. Only an attached or resumed campaign does without."""
    program: Program | None = None
    """The symfleet-cc build. Every arm but `afl` needs it."""
    afl_program: Program | None = None
    """The AFL++ build. Without it, `concolic` and `serial` judge novelty by the engine's own hit counts."""
    cmplog_binary: Path | None = None
    laf_binary: Path | None = None
    dictionary: Path | None = None
    afl_folder: Path | None = None
    """Where afl-fuzz is. When None: in AFL_PATH, results/tools/afl, PATH and the user's cache."""
    engine: EngineSettings = EngineSettings()
    fleet: FleetSettings = FleetSettings()
    channel: ChannelSettings = ChannelSettings()
    afl: AflSettings = msgspec.field(default_factory=AflSettings)
    attachment: Attachment | None = None
    """Makes a `hybrid` join a running AFL++ and start none of its own."""
    oversubscribe: bool = False
    """Share the cores with other campaigns, and allow np above their number. Not for measurements."""

    @property
    def engine_in_use(self) -> EngineSettings:
        if self.arm == "hybrid" and self.engine.solver_component == "auto":
            return msgspec.structs.replace(self.engine, solver_component="exact")
        return self.engine

    @property
    def channel_in_use(self) -> ChannelSettings:
        return self.channel.in_arm(self.arm)

    def __post_init__(self) -> None:
        if self.np < 1:
            raise SymfleetError(f"np is {self.np}, and must be at least 1.")
        if self.seconds is not None and not self.seconds > 0:
            raise SymfleetError(f"the time budget is {self.seconds:g} s, and must be above 0.")
        if self.arm == "serial" and self.np != 1:
            raise SymfleetError(f"the serial arm runs at np=1. For np={self.np} use the concolic arm.")
        if self.arm != "afl" and self.program is None:
            raise SymfleetError(f"the {self.arm} arm needs a program that symfleet-cc built.")
        if self.arm in ("afl", "hybrid") and self.afl_program is None:
            raise SymfleetError(f"the {self.arm} arm needs a program that afl-clang-fast built.")
        if self.arm == "hybrid" and self.np < 2 and self.attachment is None:
            raise SymfleetError("a hybrid needs np of at least 2: one core for AFL++ and one for the engine.")
