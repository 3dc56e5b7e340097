"""A study as a config declares it. config/README.md explains every key."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from symfleet.analysis.declared import DEFAULT_SETTING, Analysis, Baseline, Cell, Family, MetricName, Pattern
from symfleet.analysis.manifest import SettingNotes, StudyNotes
from symfleet.build.recipe import Name
from symfleet.campaign.settings import AflSettings, Arm, FleetSettings
from symfleet.channel.settings import ChannelSettings
from symfleet.concolic.settings import EngineSettings

MAX_ROUNDS = 1000
MAX_SECONDS = 30 * 24 * 3600
USUAL_ANALYSES: tuple[Analysis, ...] = (
    "faults",
    "curves",
    "ratios",
    "edges",
    "sweep",
    "source",
    "time_to_target",
    "effort",
)

SOME = msgspec.Meta(min_length=1)
Names = Annotated[tuple[Name, ...], SOME]
Arms = Annotated[tuple[Arm, ...], SOME]
Count = Annotated[int, msgspec.Meta(ge=1)]
Sizes = Annotated[tuple[Count, ...], SOME]
Rounds = Annotated[int, msgspec.Meta(ge=1, le=MAX_ROUNDS)]
Share = Annotated[float, msgspec.Meta(gt=0, le=1)]
EngineName = Literal["builtin", "external"]
Budget = Annotated[float, msgspec.Meta(ge=1, le=MAX_SECONDS)]
Options = dict[str, str | bool]


class Setting(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """One variation of a study."""

    description: str = ""
    like: Name | None = None
    group: Name | None = None
    counter: str | None = None

    targets: Names | None = None
    arms: Arms | None = None
    np: Sizes | None = None
    options: Options = {}
    cmplog: bool = True
    budget_share: Share = 1.0
    afl_share: Share | None = None
    split: Count = 1
    engine: EngineSettings | EngineName = EngineSettings()
    fleet: FleetSettings = FleetSettings()
    channel: ChannelSettings = ChannelSettings()
    afl: AflSettings = msgspec.field(default_factory=AflSettings)

    def __post_init__(self) -> None:
        if self.afl_share and self.fleet.afl_instances:
            raise ValueError("a setting takes `afl_share` or the fleet's `afl_instances`, and not both")

    @property
    def engine_settings(self) -> EngineSettings:
        return EngineSettings(engine=self.engine) if isinstance(self.engine, str) else self.engine

    def with_engine(self, name: EngineName) -> "Setting":
        engine = msgspec.structs.replace(self.engine_settings, engine=name)
        return msgspec.structs.replace(self, engine=engine)

    def fleet_at(self, np: int) -> FleetSettings:
        if self.afl_share is None:
            return self.fleet
        return msgspec.structs.replace(self.fleet, afl_instances=max(1, round(self.afl_share * np)))


class TargetChanges(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    seconds: Budget | None = None
    options: Options = {}


class Study(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Every combination of targets, settings, np and arms, for some rounds."""

    description: str = ""
    targets: Names
    arms: Arms
    np: Sizes = (8,)
    rounds: Rounds = 20
    seconds: Budget = 300.0
    per_target: dict[Name, TargetChanges] = {}
    source_coverage: bool = False
    engine: EngineName | None = None
    settings: Annotated[dict[Name, Setting], SOME] = msgspec.field(
        default_factory=lambda: {DEFAULT_SETTING: Setting()}
    )
    only: Names | None = None
    baselines: tuple[Baseline, ...] = (Baseline(arm="afl"),)
    analyses: tuple[Analysis, ...] = USUAL_ANALYSES
    metrics: Annotated[tuple[MetricName, ...], SOME] = ("edges",)
    family: Family = "contrast"

    def cells(self, name: str, target: str) -> Iterator[Cell]:
        for label, setting in self.settings.items():
            if target in (setting.targets or self.targets) and label in (self.only or self.settings):
                arms = [arm for arm in self.arms if arm in (setting.arms or self.arms)]
                for np in setting.np or self.np:
                    yield from (Cell(name, target, label, 1 if arm == "serial" else np, arm) for arm in arms)

    def budget(self, target: str, setting: str) -> float:
        whole = self.per_target.get(target, TargetChanges()).seconds or self.seconds
        return round(whole * self.settings[setting].budget_share, 6)

    def options(self, target: str, setting: str) -> Options:
        return self.per_target.get(target, TargetChanges()).options | self.settings[setting].options

    @property
    def measurements(self) -> tuple[str, ...]:
        needed = {
            "replay": True,
            "source": self.source_coverage,
            "triage": "triage" in self.analyses,
            "data": any(metric.startswith("data_") for metric in self.metrics),
        }
        return tuple(name for name in needed if needed[name])

    def notes(self) -> StudyNotes:
        settings = self.settings.items()
        parents = (Baseline(setting=s.like, of=Pattern(setting=name)) for name, s in settings if s.like)
        return StudyNotes(
            description=self.description,
            settings={name: SettingNotes(s.description, s.like, s.group, s.counter) for name, s in settings},
            baselines=(*self.baselines, *parents),
            analyses=self.analyses,
            metrics=self.metrics,
            family=self.family,
        )
