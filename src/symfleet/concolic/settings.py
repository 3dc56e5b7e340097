"""What a user can set about the engine. Each setting has its description and its variable beside it."""

import re
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from symfleet.program import MAX_INPUT_BYTES

Seconds = Annotated[float, Meta(gt=0)]
Strategy = Literal["exact", "diverse"]

MAX_EFFORT = 2
"""Effort 0 solves only what the branch map lacks. Each further level solves more of the same input."""
WHOLE_INPUT = range(MAX_INPUT_BYTES)


def about(description: str, variable: str | None = None) -> Meta:
    return Meta(description=description, extra={"variable": variable} if variable else None)


class EngineSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    engine: Annotated[
        Literal["builtin", "external"], about("`external` runs a program that a real SymCC compiled.")
    ] = "builtin"
    timeout: Annotated[
        Seconds, about("The limit for one input: its run and all of its solving.", "SYMCC_TIMEOUT")
    ] = 30.0
    solver: Annotated[Literal["bitwuzla", "z3"], about("The SMT solver.", "SYMFLEET_SOLVER")] = "bitwuzla"
    solver_timeout: Annotated[
        Seconds,
        about(
            "The limit for one SMT query. A first visit to an input allows a tenth of it.",
            "SYMFLEET_SOLVER_TIMEOUT",
        ),
    ] = 0.5
    fast_solve: Annotated[
        bool, about("Try the cache, inversion and local search before SMT.", "SYMCC_FAST_SOLVE")
    ] = True
    multi_solve: Annotated[
        Literal[0, 1, 2, "blind"],
        about(
            "Joint solving. 1: comparisons of consecutive bytes. 2: also switch cases, and fields within 64 "
            "bytes. `blind`: any 8 branches in a row.",
            "SYMCC_MULTI_SOLVE",
        ),
    ] = 1
    strings: Annotated[
        bool,
        about(
            "Insert and delete bytes to solve string comparisons, searches and lengths.", "SYMFLEET_STRINGS"
        ),
    ] = True
    dictionary_tokens: Annotated[
        bool, about("Try the dictionary's tokens at solved offsets.", "SYMFLEET_DICTIONARY_TOKENS")
    ] = True
    fragments: Annotated[
        bool,
        about("Swap stretches between inputs where the parser is in the same state.", "SYMFLEET_FRAGMENTS"),
    ] = True
    checksums: Annotated[
        bool, about("Mend the checksums that an input fails, or that a change breaks.", "SYMFLEET_CHECKSUMS")
    ] = True
    prefix_dag: Annotated[
        bool,
        about("Skip a branch that has already failed after the very same prefix.", "SYMFLEET_PREFIX_DAG"),
    ] = True
    solver_component: Annotated[
        Literal["exact", "diverse", "learned", "auto"],
        about(
            "`exact`: one input a branch. `diverse`: also samples from the ranges that the path allows. "
            "`learned`: whichever finds more for its time. `auto`: `exact` beside AFL++, whose mutations "
            "bring the variety, and otherwise `learned`.",
            "SYMCC_SOLVER_COMPONENT",
        ),
    ] = "auto"
    focus_bytes: Annotated[
        str | None, about("Only the bytes `start-end`, both included, are symbolic.", "SYMCC_FOCUS_BYTES")
    ] = None
    max_goals: Annotated[
        int,
        Meta(ge=1),
        about("The most branches solved at one visit. The rest become a continuation.", "SYMFLEET_MAX_GOALS"),
    ] = 4096
    emit_hints: Annotated[
        bool, about("Say which bytes each new input changed, in a `.hints` file.", "SYMCC_EMIT_HINTS")
    ] = False
    value_profile: Annotated[
        bool,
        about(
            "In a campaign, learn the values seen at comparisons and try them first.", "SYMCC_VALUE_PROFILE"
        ),
    ] = False
    value_profile_window: Annotated[
        int,
        Meta(ge=1, le=4096),
        about("The number of profiled runs that value domains are made from.", "SYMCC_VALUE_PROFILE_WINDOW"),
    ] = 256
    value_profile_min_observations: Annotated[
        int,
        Meta(ge=1),
        about(
            "How often a comparison must be seen before its values are a domain.",
            "SYMCC_VALUE_PROFILE_MIN_OBSERVATIONS",
        ),
    ] = 8
    value_profile_feedback_min_queries: Annotated[
        int,
        Meta(ge=1),
        about(
            "A domain is suppressed only after this many queries.", "SYMCC_VALUE_PROFILE_FEEDBACK_MIN_QUERIES"
        ),
    ] = 8
    value_profile_feedback_min_validated_ppm: Annotated[
        int,
        Meta(ge=0, le=1_000_000),
        about(
            "A domain is suppressed if fewer of a million queries give a valid model. 0 suppresses none.",
            "SYMCC_VALUE_PROFILE_FEEDBACK_MIN_VALIDATED_PPM",
        ),
    ] = 125_000
    value_profile_feedback_min_solver_us: Annotated[
        int,
        Meta(ge=0),
        about(
            "A domain is suppressed only once its queries have taken this many microseconds.",
            "SYMCC_VALUE_PROFILE_FEEDBACK_MIN_SOLVER_US",
        ),
    ] = 1000
    plugins: Annotated[
        tuple[str, ...], about("Python files that add rungs, sources or a scheduler.", "SYMFLEET_PLUGINS")
    ] = ()

    def __post_init__(self) -> None:
        _ = self.focus

    @property
    def focus(self) -> range:
        if self.focus_bytes is None:
            return WHOLE_INPUT
        match = re.fullmatch(r"\s*(\d+)\s*-\s*(\d+)\s*", self.focus_bytes)
        if not match or not int(match[1]) <= int(match[2]) < MAX_INPUT_BYTES:
            raise ValueError(
                f"focus_bytes is {self.focus_bytes!r}; write `start-end`, start <= end < {MAX_INPUT_BYTES}"
            )
        return range(int(match[1]), int(match[2]) + 1)
