"""The trace as it lies in shared memory. The runtime's C header is generated from these definitions."""

import enum

from symfleet.program import MAX_INPUT_BYTES

HIT_MAP_SIZE = 1 << 18
"""The length of the hit counts that the program keeps, one for each side of a branch."""
MAX_NODES = 1 << 20
MAX_EVENTS = 1 << 18
MAX_TABLE_ROWS = 1 << 18
MAX_NOTES = 64
MAX_MISMATCHES = 1 << 12
RUNS_BEFORE_BACK_OFF = 2048

TRACE_FD_VARIABLE = "SYMFLEET_TRACE_FD"
INPUT_VARIABLE = "SYMFLEET_INPUT"
"""The input file's path, or "-" for standard input. Without it, only `symcc_make_symbolic` makes input."""


class EventKind(enum.IntEnum):
    BRANCH = 0
    """A conditional jump. The node is its condition."""
    SWITCH = enum.auto()
    """The node is a look-up of the number of the successor."""
    JUMP = enum.auto()
    """An indirect call or jump. The node is a look-up of its address."""
    SELECT = enum.auto()
    """A choice of values. It is worth flipping, but the path does not depend on it."""
    MODEL = enum.auto()
    """A decision inside a library function, or the test for a division by zero."""
    PIN = enum.auto()
    """An address or a size was used as it stood. The node says that it keeps its value."""


class NodeFlag(enum.IntEnum):
    HAS_BYTES = 1
    """It depends on a byte of the input, and not only on the length."""
    DECIDED = 2
    """The path already says that it keeps its value."""
    SELECTED = 4


class NoteKind(enum.IntEnum):
    UNMODELLED = 0
    """Input reached a function or an instruction that has no model."""
    OTHER_FILE = enum.auto()
    """The program read this file, which is not the input."""


Fields = tuple[tuple[str, str, int], ...]
"""Name, NumPy type or struct, and array length (0 for a scalar). Each struct is laid out without padding."""

STRUCTS: dict[str, Fields] = {
    "Node": (
        ("op", "u1", 0),
        ("width", "u1", 0),
        ("depth", "u1", 0),
        ("flags", "u1", 0),
        ("a", "u4", 0),
        ("b", "u4", 0),
        ("c", "u4", 0),
        ("value", "u8", 0),
    ),
    "Event": (("node", "u4", 0), ("site", "u4", 0), ("context", "u4", 0), ("kind", "u4", 0)),
    # A table is a row of (digest, default value), then its entries in order of key.
    "Row": (("key", "u8", 0), ("value", "u8", 0)),
    "Note": (("kind", "u4", 0), ("count", "u4", 0), ("text", "u1", 120)),
    "Counts": (
        ("nodes", "u4", 0),
        ("events", "u4", 0),
        ("rows", "u4", 0),
        ("notes", "u4", 0),
        ("mismatches", "u4", 0),
        ("overflows", "u4", 0),
        ("input_bytes", "u8", 0),
        ("memory_input_bytes", "u8", 0),
        ("stale_labels", "u8", 0),
        ("backed_off", "u8", 0),
    ),
    # Set by the engine. With no nodes allowed, the runtime only counts hits.
    "Limits": (
        ("nodes", "u4", 0),
        ("runs_before_back_off", "u4", 0),
        ("focus_start", "u4", 0),
        ("focus_end", "u4", 0),
    ),
    # The input's bytes from `start` to `end` were compared with a text, or searched for it, in vain.
    "Mismatch": (
        ("start", "u4", 0),
        ("end", "u4", 0),
        ("site", "u4", 0),
        ("length", "u4", 0),
        ("text", "u1", 48),
    ),
    "Trace": (
        # First, so that the runtime can map it by itself.
        ("hits", "u1", HIT_MAP_SIZE),
        ("limits", "Limits", 0),
        ("counts", "Counts", 0),
        ("notes", "Note", MAX_NOTES),
        ("mismatches", "Mismatch", MAX_MISMATCHES),
        ("events", "Event", MAX_EVENTS),
        ("rows", "Row", MAX_TABLE_ROWS),
        ("nodes", "Node", MAX_NODES),
        ("memory_input", "u1", MAX_INPUT_BYTES),
    ),
}
