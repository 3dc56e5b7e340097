"""The messages. Inputs travel as hashes; their bytes are in the shared store.

    worker                      master              deputy                root
      READY(generation)  ->                           UPLOAD(sequence) ->
                         <-  WORK(generation, token)                   <- BULLETIN(sequence)
      RESULT(generation, token) ->
      READY(generation, token)  ->
                         <-  REVOKE(generation)
                         <-  STOP
      ACK                ->

No machine relies on messages arriving in order, or only once.
"""

from typing import NamedTuple

import msgspec

from symfleet.concolic.orders import Order
from symfleet.corpus.records import Traits
from symfleet.coverage.keyset import Delta
from symfleet.fleet.focus import Span
from symfleet.program import Outcome

SURVEY = -1
"""The effort of a task that only measures an input's coverage."""
HELLO = 0
"""The token of the READY that opens a generation. Work is numbered from 1."""
Priority = tuple[float, int, float]
"""The least goes first."""


class _Part(msgspec.Struct, array_like=True, frozen=True, gc=False):
    pass


class Task(_Part, frozen=True):
    """A piece of work. Its value is its id, the same on every master and after a resume."""

    digest: str
    effort: int
    visit: int = 0
    order: Order | None = None
    """None for the usual exploration. Otherwise a focus, a target, actions, a strategy or a continuation."""


class Item(_Part, frozen=True):
    task: Task
    priority: Priority
    progress: bool = False
    """Whether its input brought new coverage, after which resting inputs are worth another visit."""


class Find(_Part, frozen=True):
    digest: str
    staged: str
    """Its file's name in the store's staging folder."""
    traits: Traits
    outcome: Outcome
    signal: int
    rung: str
    features: list[int]
    """Those that the worker's copy of the map lacked."""
    hints: str | None = None
    offsets: list[int] = []
    """Where it differs from its parent. Only adaptive focus and the live channel ask for them."""


class Findings(_Part, frozen=True):
    finds: list[Find] = []
    branches: list[int] = []
    """Keys of the branch map that the engine learnt."""
    complete: bool = True
    """False if the end of the campaign cut the task short. A resume then does it again."""
    rest: list[Order] = []
    """What the task leaves to further tasks: a continuation, or the parts of a partition."""
    outcome: Outcome = Outcome.OK
    """With the fields below: what a survey saw of the input itself."""
    features: list[int] = []
    run_seconds: float = 0.0
    traits: Traits = Traits()
    value_profile: bytes = b""
    """A record for the coordinator of value domains."""


class Report(_Part, frozen=True):
    """A result that has passed its master's fence."""

    task: Task
    findings: Findings
    seconds: float


class _Message(msgspec.Struct, array_like=True, frozen=True, gc=False, tag=True):
    pass


class Ready(_Message, frozen=True):
    generation: int
    token: int


class Work(_Message, frozen=True):
    generation: int
    token: int
    task: Task
    retry: bool
    """An earlier attempt was rolled back, so what the branch map says of this input cannot be trusted."""
    run_limit: float
    seconds_left: float
    focus: Span | None
    coverage: Delta | None
    branches: Delta | None


class Result(_Message, frozen=True):
    generation: int
    token: int
    busy_seconds: float
    findings: Findings


class Revoke(_Message, frozen=True):
    """The worker's leases have been rolled back. It starts again in this generation."""

    generation: int


class Stop(_Message, frozen=True):
    generation: int


class Tally(_Message, frozen=True):
    """A worker's counters since it started."""

    sequence: int
    counters: dict[str, int]


class Ack(_Message, frozen=True):
    generation: int
    results: int
    """How many it sent in this generation, so that the master waits for any that the ACK overtook."""
    tally: Tally


class Failure(_Message, frozen=True):
    message: str


class Bulletin(_Message, frozen=True):
    """From the root to a deputy."""

    sequence: int
    items: list[Item]
    coverage: Delta | None
    branches: Delta | None
    run_limit: float
    seconds_left: float
    focus: Span | None
    probe: int
    """The latest round of asking whether all are idle."""
    stop: bool


class Upload(_Message, frozen=True):
    """From a deputy to the root."""

    sequence: int
    reports: list[Report]
    idle: bool
    items_seen: int
    probe: int
    """The latest probe that it had seen when it said this."""
    counters: dict[str, int] | None
    failure: str | None
    final: bool


Message = Ready | Work | Result | Revoke | Stop | Tally | Ack | Failure | Bulletin | Upload


class Envelope(NamedTuple):
    rank: int
    """The receiver of a message that goes out, and the sender of one that has come in."""
    message: Message
