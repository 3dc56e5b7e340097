"""The format of a study's config. `workflow/schemas/config.schema.yaml` is generated from it."""

import difflib
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec

from symfleet.analysis.manifest import DEFAULT_SETTING, FAIR_INTERFERENCE, Baseline
from symfleet.build.recipe import Name
from symfleet.campaign.settings import AflSettings, Arm, FleetSettings
from symfleet.channel.settings import ChannelSettings
from symfleet.concolic.settings import EngineSettings
from symfleet.errors import SymfleetError

MAX_ROUNDS = 1000
MAX_SECONDS = 30 * 24 * 3600
# The folders that the workflow itself keeps under results/.
_RESERVED_NAMES = ("bin", "builds", "campaigns", "logs", "packages", "sources", "tools")
_LIST_KEYS = ("run", "targets", "arms", "np")
_TEXT_KEYS = ("name", "series")

_SOME = msgspec.Meta(min_length=1)
Names = Annotated[tuple[Name, ...], _SOME]
Arms = Annotated[tuple[Arm, ...], _SOME]
Sizes = Annotated[tuple[Annotated[int, msgspec.Meta(ge=1)], ...], _SOME]
Rounds = Annotated[int, msgspec.Meta(ge=1, le=MAX_ROUNDS)]
EngineName = Literal["builtin", "external"]
Budget = Annotated[float, msgspec.Meta(ge=1, le=MAX_SECONDS)]


class Setting(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """One variation of a study."""

    targets: Names | None = None
    arms: Arms | None = None
    options: dict[str, str | bool] = {}
    engine: EngineSettings | EngineName = EngineSettings()
    fleet: FleetSettings = FleetSettings()
    channel: ChannelSettings = ChannelSettings()
    afl: AflSettings = msgspec.field(default_factory=AflSettings)

    @property
    def engine_settings(self) -> EngineSettings:
        return EngineSettings(engine=self.engine) if isinstance(self.engine, str) else self.engine

    def with_engine(self, name: EngineName) -> "Setting":
        engine = msgspec.structs.replace(self.engine_settings, engine=name)
        return msgspec.structs.replace(self, engine=engine)


class Study(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Every combination of targets, settings, np and arms, for some rounds."""

    description: str = ""
    targets: Names
    arms: Arms
    np: Sizes = (8,)
    rounds: Rounds = 20
    seconds: Budget = 300.0
    source_coverage: bool = False
    engine: EngineName | None = None
    settings: Annotated[dict[Name, Setting], _SOME] = msgspec.field(
        default_factory=lambda: {DEFAULT_SETTING: Setting()}
    )
    baselines: tuple[Baseline, ...] = (Baseline(arm="afl"),)


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """A symfleet study. config/README.md explains every key."""

    name: Name
    series: str = ""
    run: Names
    studies: dict[Name, Study]
    max_interference: Annotated[float, msgspec.Meta(ge=0, le=1)] = FAIR_INTERFERENCE

    targets: Names | None = None
    arms: Arms | None = None
    np: Sizes | None = None
    rounds: Rounds | None = None
    seconds: Budget | None = None
    source_coverage: bool | None = None
    engine: EngineName | None = None

    afl: str | None = None
    symcc: str | None = None
    source_mirror: str | None = None
    target_options: dict[str, dict[str, str | bool]] | None = None

    def study(self, name: str) -> Study:
        """The study with the top-level keys in place of its own, and its engine in every setting."""
        shared = (key for key in Study.__struct_fields__ if key in self.__struct_fields__)
        overrides = {key: value for key in shared if (value := getattr(self, key)) is not None}
        study = msgspec.structs.replace(self.studies[name], **overrides)
        if not study.engine:
            return study
        settings = {label: setting.with_engine(study.engine) for label, setting in study.settings.items()}
        return msgspec.structs.replace(study, settings=settings)


def parse_config(document: Mapping[str, Any]) -> Config:
    # Snakemake's --config gives `targets=png,xml` as one string, and `np=2` or `series=2` as a number.
    document = dict(document)
    for key, value in document.items():
        _require(key, Config.__struct_fields__, "the config has no key")
        if key in _LIST_KEYS and isinstance(value, str | int):
            document[key] = [part.strip() for part in str(value).split(",")]
        elif key in _TEXT_KEYS and isinstance(value, int | float):
            document[key] = str(value)
    try:
        config = msgspec.convert(document, Config, strict=False)
    except msgspec.ValidationError as error:
        raise SymfleetError(f"the config is wrong: {error}. See config/README.md.") from error

    if config.name in _RESERVED_NAMES:
        raise SymfleetError(f"results/{config.name} is the workflow's own folder. Choose another `name`.")
    for name in config.run:
        _require(name, config.studies, "`run` names no study")
    for name, study in config.studies.items():
        _check_baselines(name, study)
    return config


def schema_text() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Config)}
    return f"# Generated by: python -m {__spec__.name}\n{msgspec.yaml.encode(schema).decode()}"


def _check_baselines(name: str, study: Study) -> None:
    for baseline in study.baselines:
        if baseline.setting:
            _require(baseline.setting, study.settings, f"a baseline of {name} names no setting")
        if baseline.arm:
            _require(baseline.arm, get_args(Arm), f"a baseline of {name} names no arm")


def _require(word: str, known: Collection[str], complaint: str) -> None:
    if word not in known:
        nearest = difflib.get_close_matches(str(word), known, n=1)
        hint = f"did you mean {nearest[0]!r}?" if nearest else f"there are {', '.join(known)}"
        raise SymfleetError(f"{complaint} {word!r}; {hint}")


if __name__ == "__main__":
    print(schema_text(), end="")
