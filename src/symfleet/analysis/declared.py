"""What a config declares about the analysis. Importing this does not import pandas."""

from typing import Annotated, Literal, NamedTuple

import msgspec

DEFAULT_SETTING = "default"

ArmName = Literal["afl", "hybrid", "concolic", "serial"]
Analysis = Literal[
    "allocation",
    "classes",
    "curves",
    "deviation",
    "edges",
    "effects",
    "effort",
    "faults",
    "funnel",
    "headline",
    "measures",
    "messages",
    "overview",
    "phases",
    "pooled",
    "ratios",
    "scaling",
    "source",
    "sweep",
    "time_to_target",
    "triage",
]
"""Each is the module of `outputs` that has its name."""
MetricName = Literal[
    "edges",
    "auc",
    "stats_edges",
    "lines",
    "branches",
    "faults",
    "time_to_common",
    "throughput",
    "generated",
    "accepted",
    "accepted_per_cpu_hour",
    "duplicate_percent",
    "data_slots",
    "data_auc",
    "domain_queries",
    "domain_milliseconds",
    "domain_validated_percent",
    "domain_fallbacks",
]
Family = Literal["contrast", "study"]


class Cell(NamedTuple):
    """The campaigns of a cell differ only in their round."""

    study: str
    target: str
    setting: str
    np: int
    arm: str


class Pattern(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    arm: ArmName | None = None
    setting: str | None = None
    np: int | None = None

    def applied_to(self, cell: Cell) -> Cell:
        return cell._replace(
            arm=self.arm or cell.arm, setting=self.setting or cell.setting, np=self.np or cell.np
        )

    def matches(self, cell: Cell) -> bool:
        return self.applied_to(cell) == cell


class Baseline(Pattern, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A cell that matches `of` is compared with the one that has these values and is otherwise the same."""

    of: Pattern = Pattern()


class Check(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """A bound on how one kind of cell compares with its baseline."""

    study: str
    targets: tuple[str, ...] = ()
    quantifier: Literal["every", "some"] = "every"
    arm: ArmName = "hybrid"
    setting: str = DEFAULT_SETTING
    np: int = 0
    baseline: Pattern
    metric: MetricName = "edges"
    unit: Literal["ratio", "points"] = "ratio"
    above: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        if (self.above is None) == (self.below is None):
            raise ValueError("a check needs one of `above` and `below`")

    @property
    def bound(self) -> tuple[str, float]:
        return ("below", self.below or 0.0) if self.above is None else ("above", self.above)

    def pairs(self) -> list[tuple[Cell, Cell]]:
        cells = (Cell(self.study, target, self.setting, self.np, self.arm) for target in self.targets)
        return [(cell, self.baseline.applied_to(cell)) for cell in cells]


class Claim(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    statement: str
    reported: str = ""
    checks: Annotated[tuple[Check, ...], msgspec.Meta(min_length=1)]
