"""What a user can set about the engine."""

from typing import Annotated, Literal

import msgspec

Seconds = Annotated[float, msgspec.Meta(gt=0)]
SolverName = Literal["bitwuzla", "z3"]

MAX_EFFORT = 2
"""Effort 0 solves only what the branch map lacks. Each further level solves more of the same input."""


class EngineSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    engine: Literal["builtin", "external"] = "builtin"
    """`external` runs a program that a real SymCC compiled."""
    timeout: Seconds = 30.0
    """The limit for one input: its run and all of its solving."""
    solver_timeout: Seconds = 0.05
    """The limit for one SMT query."""
    solver: SolverName = "bitwuzla"
