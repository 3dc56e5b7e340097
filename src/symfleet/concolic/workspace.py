"""The solver's memory: one record, allocated once, that holds the path being solved.

Kernels take it as a single pointer. Pages that a path does not reach are never touched.
"""

import enum

import numpy as np

from symfleet.concolic.jit import Record, Word, integer, kernel, word
from symfleet.concolic.layout import HIT_MAP_SIZE, MAX_EVENTS, MAX_NODES, MAX_TABLE_ROWS
from symfleet.concolic.records import mapped_record
from symfleet.concolic.words import mix
from symfleet.program import MAX_INPUT_BYTES

NEVER = 2**31 - 1
"""The position of no event."""
MANY = -1
"""In place of a term's one variable."""

MAX_GOALS = 1 << 14
MAX_CHANGES = 1 << 18
MAX_CHECKSUMS = 256
MAX_TASKS = 1 << 12
MAX_CONE = 1 << 13
MAX_SMALL_CONE = 160
REMEMBERED_CHANGES = 24


class Status(enum.IntEnum):
    OPEN = 0
    IMPOSSIBLE = enum.auto()
    """No input takes this path and then this side."""
    SOLVED = enum.auto()
    SKIPPED = enum.auto()


def _struct(*fields: tuple[str, object] | tuple[str, object, int]) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


# A node that some event depends on. Term 0 is a constant that stands for a missing operand.
TERM = _struct(
    ("value", "u8"),  # under the changes being tried
    ("traced", "u8"),
    ("op", "u1"),
    ("width", "u1"),
    ("size", "u1"),  # of its tree, up to 255
    ("dirty", "u1"),
    ("a", "i4"),
    ("b", "i4"),
    ("c", "i4"),
    ("argument", "i4"),  # the offset of a byte, the lowest bit extracted, or the row of a table
    ("entries", "i4"),  # of a table; for a byte, its place in `bytes`
    ("needed", "i4"),  # the first event that depends on it
    ("held", "i4"),  # the event after which it must keep its traced value
    ("first_user", "i4"),
    ("variable", "i4"),  # the one variable that it depends on; 0 for none, or MANY
    ("visit", "i4"),
    ("reached", "i4"),
    ("bits", "u8"),  # that can be 1
    ("low", "u8"),  # with `span`, the range that the prefix leaves it
    ("span", "u8"),
    ("shape", "u8"),  # a digest; for a term of one byte, the same wherever that byte is
    ("sought", "u8"),  # a bit for each constant that it compares input with
    ("probe", "u8"),
)
EVENT = _struct(("term", "i8"), ("site", "u4"), ("context", "u4"), ("kind", "i4"), ("next_on_byte", "i4"))
# The values that the prefix allows a byte, and the events on that byte alone that have yet to be applied.
BYTE = _struct(
    ("allowed", "u8", 4),
    ("first_event", "i4"),
    ("pending_event", "i4"),
    ("summed_until", "i8"),  # the position after the last checksum that covers it
)
GOAL = _struct(
    ("position", "i8"),
    ("term", "i8"),
    ("want", "u8"),
    ("side", "u8"),  # names the side of the branch, whatever the path
    ("after_prefix", "u8"),  # names the goal with all that comes before it
    ("key", "u4"),  # in the branch map
    ("name", "u4"),  # the same in any run on this input
    ("action", "u1"),
    ("matches", "u1"),  # it makes one byte equal to something
    ("frontier", "u1"),  # no run has taken that side
    ("status", "u1"),
)
MODEL = _struct(("goal", "i4"), ("end", "i4"))
CHANGE = _struct(("offset", "i4"), ("value", "i4"))
TASK = _struct(("term", "i8"), ("low", "u8"), ("span", "u8"))

WORKSPACE = _struct(
    *((name, "i8") for name in ("term_count", "event_count", "byte_count", "goal_count", "model_count")),
    *((name, "i8") for name in ("change_count", "touched_count", "queued_count", "task_count", "cone_count")),
    ("length", "i8"),
    ("length_term", "i8"),
    ("position", "i8"),  # events before this one are the prefix
    ("goal_number", "i8"),  # the one being solved
    ("goal_cursor", "i8"),
    ("lowest_queued", "i8"),
    ("visit", "i8"),
    ("work", "i8"),  # terms visited, which bounds time without reading a clock
    ("pause_at", "i8"),
    ("random", "u8"),
    ("serial", "u8"),  # differs for each path
    ("varied", "i8"),  # whether to choose at random, where the nearest value would do
    ("stretches", "i8"),  # whether tokens may change their length
    ("samples_all", "i8"),
    ("mends_checksums", "i8"),
    ("checksum_count", "i8"),
    ("checksums", "i8", MAX_CHECKSUMS),  # their positions
    ("errand", GOAL),  # stands for a goal while a checksum is mended
    ("usual_action", "i8"),
    ("actions", "u1", HIT_MAP_SIZE),
    ("terms", TERM, MAX_NODES + 1),
    ("users", "i4", 3 * MAX_NODES),
    ("events", EVENT, MAX_EVENTS),
    ("rows", _struct(("key", "u8"), ("value", "u8")), MAX_TABLE_ROWS),
    ("bytes", BYTE, MAX_NODES),
    ("term_of_node", "i4", MAX_NODES),
    ("term_of_offset", "i4", 2 * MAX_INPUT_BYTES + 1),
    ("goals", GOAL, MAX_GOALS),
    ("models", MODEL, MAX_GOALS),
    ("changes", CHANGE, MAX_CHANGES),
    ("model_digests", "u8", 4 * MAX_GOALS),
    ("touched", "i4", MAX_NODES),
    ("queue", "u8", MAX_NODES // 64 + 1),
    ("tasks", TASK, MAX_TASKS),
    ("cone", "i8", MAX_CONE),
    ("stack", "i8", 4 * MAX_CONE),
    ("small_cone", "i8", MAX_SMALL_CONE),
    ("tallies", _struct(("key", "u8"), ("count", "i8")), 1 << 14),
    # These outlive the path.
    ("failures", "u8", 1 << 18),
    ("byte_sets", _struct(("key", "u8"), ("members", "u8", 4)), 1 << 15),
    ("remembered", _struct(("key", "u8"), ("count", "i8"), ("changes", CHANGE, REMEMBERED_CHANGES)), 1 << 12),
)


def new_workspace(seed: int) -> Record:
    path = mapped_record(WORKSPACE)
    path["random"] = seed % 2**64
    return path


@kernel
def random_word(path: Record) -> Word:
    path.random += word(0x2545F4914F6CDD1D)
    return mix(mix(path.random, path.random >> 29), word(1))


@kernel
def random_below(path: Record, count: int) -> int:
    return integer(random_word(path) >> 1) % count
