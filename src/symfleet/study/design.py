"""Everything that determines one campaign of a study, and the name that follows from it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from symfleet.build.digest import RESULTS, digest_of, file_sha256, files_digest
from symfleet.build.plan import Build
from symfleet.campaign.settings import Arm, CampaignSettings
from symfleet.study.declaration import Setting

CAMPAIGNS = RESULTS / "campaigns"
# Raise this when `Design.settings` starts to run the same design differently.
_VERSION = 1
# A campaign gives laf-intel to its fourth AFL++ instance at the earliest.
_LAF_FROM_NP = 4
_VARIANTS = {
    "afl": ("afl", "cmplog"),
    "hybrid": ("afl", "cmplog", "symcc"),
    "concolic": ("afl", "symcc"),
    "serial": ("afl", "symcc"),
}


@dataclass(frozen=True, eq=False)
class Subject:
    """A build with its seeds and dictionary."""

    build: Build

    @cached_property
    def digest(self) -> str:
        """Of what a campaign takes from the target apart from its binaries."""
        target = self.build.target
        dictionary = target.dictionary and file_sha256(target.dictionary)
        return digest_of(target.arguments, target.environment, files_digest(target.seed_files()), dictionary)


@dataclass(frozen=True, eq=False)
class Design:
    subject: Subject
    setting: Setting
    arm: Arm
    np: int
    seconds: float
    round: int
    series: str
    code: str

    @property
    def build(self) -> Build:
        return self.subject.build

    @property
    def part_np(self) -> int:
        return self.np // self.setting.split

    @property
    def flaw(self) -> str | None:
        """Why it can run on no machine."""
        parts = self.setting.split
        if self.np % parts or (self.arm == "hybrid" and self.part_np < 2):
            return f"np={self.np} cannot be split into {parts} equal {self.arm} campaigns"
        if parts > 1 and parts > len(self.build.target.seed_files()):
            return f"there are too few seeds for {parts} campaigns"
        return None

    @property
    def variants(self) -> tuple[str, ...]:
        used = tuple(name for name in _VARIANTS[self.arm] if name != "cmplog" or self.setting.cmplog)
        return (*used, "laf") if "cmplog" in used and self.part_np >= _LAF_FROM_NP else used

    @cached_property
    def name(self) -> str:
        """Designs that would run the same campaign have the same name, whatever study they are from."""
        tuning = (
            (self.setting.engine_settings, self.setting.fleet_at(self.part_np))
            if self.arm != "afl"
            else None,
            self.setting.afl if self.arm in ("afl", "hybrid") else None,
            self.setting.channel.in_arm(self.arm),
        )
        binaries = [self.build.digest(variant) for variant in self.variants]
        budget = (self.arm, self.np, self.setting.split, float(self.seconds), self.round, self.series)
        digest = digest_of(_VERSION, self.code, binaries, self.subject.digest, tuning, budget)
        return f"{self.build.target.name}-{self.arm}-np{self.np}-r{self.round}-{digest[:12]}"

    @property
    def folder(self) -> Path:
        return CAMPAIGNS / self.name

    def settings(self, working_folder: Path) -> CampaignSettings:
        """The round is the random seed, so it is the same in every arm. That is the pairing."""
        target = self.build.target
        binaries = {variant: self.build.binary(variant).absolute() for variant in self.variants}
        return CampaignSettings(
            arm=self.arm,
            np=self.part_np,
            seconds=self.seconds,
            seed=self.round,
            seeds=target.seeds,
            program=target.program(binaries["symcc"], working_folder) if "symcc" in binaries else None,
            afl_program=target.program(binaries["afl"], working_folder),
            cmplog_binary=binaries.get("cmplog"),
            laf_binary=binaries.get("laf"),
            dictionary=target.dictionary,
            afl_folder=self.build.afl.program("afl-fuzz").parent,
            engine=self.setting.engine_settings,
            fleet=self.setting.fleet_at(self.part_np),
            channel=self.setting.channel,
            afl=self.setting.afl,
        )
