"""What a user can set about the fleet. Each setting has its description and its variable beside it."""

from typing import Annotated, Literal

import msgspec

from symfleet.concolic.settings import about

Count = Annotated[int, msgspec.Meta(ge=1)]


class FleetSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    afl_instances: Annotated[
        Count | None,
        about("The AFL++ instances that a hybrid asks for. Unset: half of np.", "SYMFLEET_AFL_INSTANCES"),
    ] = None
    max_workers: Annotated[
        Count | None, about("A cap on a hybrid's workers. Spare cores go to AFL++.", "SYMFLEET_MAX_WORKERS")
    ] = None
    adaptive: Annotated[
        bool, about("Lend AFL++ the cores of workers that find little.", "SYMFLEET_ADAPTIVE")
    ] = True
    workers_per_master: Annotated[
        Count, about("Beyond this many workers, `explore` adds masters.", "SYMFLEET_WORKERS_PER_MASTER")
    ] = 90
    max_items: Annotated[
        Count | None, about("Stop after this many explorations in one launch.", "SYMFLEET_MAX_ITEMS")
    ] = None
    scheduler: Annotated[
        str,
        about(
            "The order of inputs within an effort. `payoff`: new coverage for the expected time. `fifo`. "
            "`score`: by coverage, ancestry, recency, size, rarity, yield and cost. Or a plugin's name.",
            "SYMFLEET_SCHEDULER",
        ),
    ] = "payoff"
    deepening: Annotated[
        bool, about("The deepest generation goes first, whatever the scheduler says.", "SYMFLEET_DEEPENING")
    ] = False
    max_depth: Annotated[
        int, msgspec.Meta(ge=0), about("The last generation that is made. 0: no limit.", "SYMCC_MAX_DEPTH")
    ] = 0
    focus: Annotated[
        Literal["off", "adaptive", "density", "equal"],
        about(
            "`adaptive`: only the bytes near those that have paid are symbolic. `density`, `equal`: the "
            "workers share an input's bytes, by their symbolic use or by width.",
            "SYMFLEET_FOCUS",
        ),
    ] = "off"
    directed: Annotated[
        tuple[str, ...],
        about(
            "Functions or `file:line`. The inputs that come nearest to them go first.", "SYMFLEET_DIRECTED"
        ),
    ] = ()
    log_queries: Annotated[
        bool, about("Log each exploration and its solver queries, for benchmarks.", "SYMFLEET_LOG_QUERIES")
    ] = False
