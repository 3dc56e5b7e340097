"""The shared memory that a program writes its trace to. Importing this does not import Numba."""

import os
from collections import Counter
from typing import Any

import numpy as np

from symfleet.concolic import layout
from symfleet.concolic.layout import (
    INPUT_VARIABLE,
    MAX_NOTES,
    STRUCTS,
    TRACE_FD_VARIABLE,
    EventKind,
    NodeFlag,
    NoteKind,
)
from symfleet.concolic.memory_file import memory_file
from symfleet.concolic.records import mapped_record
from symfleet.concolic.settings import WHOLE_INPUT


def _dtype(name: str) -> np.dtype[Any]:
    if name not in STRUCTS:
        return np.dtype(name)
    return np.dtype(
        [(field, _dtype(kind), (length,) if length else ()) for field, kind, length in STRUCTS[name]]
    )


TRACE = _dtype("Trace")


class SharedTrace:
    """The memory has no name, so it goes away with the last process that maps it."""

    def __init__(self) -> None:
        self.fd = memory_file(b"symfleet-trace")
        os.ftruncate(self.fd, TRACE.itemsize)
        self.record = mapped_record(TRACE, self.fd)
        self.counts = self.record["counts"]
        self.hits = self.record["hits"]

    def environment(self, input_name: str | None) -> dict[str, str]:
        """`input_name` is a path, "-" for standard input, or None for `symcc_make_symbolic`."""
        return {TRACE_FD_VARIABLE: str(self.fd)} | ({INPUT_VARIABLE: input_name} if input_name else {})

    def reset(self, max_nodes: int, back_off: bool = True, focus: range = WHOLE_INPUT) -> None:
        """Only the input's bytes in `focus` will be symbolic."""
        self.hits.fill(0)
        runs = layout.RUNS_BEFORE_BACK_OFF if back_off else 1 << 31
        self.record["limits"] = min(max_nodes, layout.MAX_NODES), runs, focus.start, focus.stop
        self.record["counts"] = 0
        self.counts["nodes"] = 1  # label 0 is no node

    def notes(self, kind: NoteKind) -> Counter[str]:
        notes = self.record["notes"][: min(self.counts["notes"], MAX_NOTES)]
        return Counter(
            {
                note["text"].tobytes().partition(b"\0")[0].decode(errors="replace"): int(note["count"])
                for note in notes[notes["kind"] == kind]
            }
        )

    def counters(self) -> Counter[str]:
        names = ("nodes", "input_bytes", "stale_labels", "backed_off", "overflows")
        counters = Counter({f"trace.{name}": int(self.counts[name]) for name in names})
        if self.counts["notes"]:
            counters.update({f"unmodelled.{name}": n for name, n in self.notes(NoteKind.UNMODELLED).items()})
        return counters

    def silence(self, input_name: str | None) -> str | None:
        """Why the last run gave nothing to solve, if it did not."""
        events = self.record["events"][: self.counts["events"]]
        # Every read asks about the input's length, which is not yet a branch of the program.
        if (events["kind"] < EventKind.MODEL).any():
            return None
        if (
            self.record["nodes"]["flags"][events["node"] % layout.MAX_NODES] & NodeFlag.HAS_BYTES.value
        ).any():
            return None
        takers = ", ".join(name for name, _ in self.notes(NoteKind.UNMODELLED).most_common(5))
        if self.counts["input_bytes"] and takers:
            return (
                f"no branch depends on the input, which went into code that has no model: {takers}. "
                "If that is a library, build it with symfleet-cc too"
            )
        if self.counts["input_bytes"]:
            return "the program read its input, but no branch depends on it"
        if input_name is None:
            return "the program did not call symcc_make_symbolic"
        expected = "standard input" if input_name == "-" else input_name
        if others := list(self.notes(NoteKind.OTHER_FILE)):
            return (
                f"the input is {expected}, but the program read {', '.join(others[:3])}. "
                "Name the input file with @@, or with SYMCC_INPUT_FILE when you run the program by hand"
            )
        return (
            f"the program read nothing from {expected}. Check its arguments, where @@ is the input file; "
            "if a library reads the input for it, build that with symfleet-cc too"
        )

    def close(self) -> None:
        os.close(self.fd)
