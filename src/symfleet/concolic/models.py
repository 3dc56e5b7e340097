"""A model is the bytes and the length that differ from the traced input."""

from collections.abc import Iterator, Sequence

from symfleet.concolic.jit import ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.loader import byte_term
from symfleet.concolic.operators import Op
from symfleet.concolic.results import Candidate
from symfleet.concolic.trial import assign
from symfleet.concolic.words import mix
from symfleet.concolic.workspace import LENGTH_OFFSET, MAX_CHANGES, MAX_GOALS, Status


@kernel
def list_changes(path: Record, changes: Record, start: int) -> int:
    """Writes the changes being tried to `changes`. Returns where they end, or -1 if they do not fit."""
    length = integer(path.terms[path.length_term].value) if path.length_term else path.length
    for place in range(path.touched_count):
        term = path.terms[path.touched[place]]
        if term.op <= Op.LENGTH and term.value != term.traced and term.argument < length:
            if start == len(changes):
                return -1
            changes[start].offset, changes[start].value = term.argument, term.value
            start += 1
    return start


@kernel
def apply_change(path: Record, goal: Record, offset: int, value: Word) -> None:
    variable = path.length_term if offset == LENGTH_OFFSET else byte_term(path, offset)
    if variable:
        assign(path, goal, variable, value)


@kernel
def keep_model(path: Record) -> None:
    """Closes the goal with the changes being tried. They make a model unless another goal had the same."""
    path.goals[path.goal_number].status = Status.SOLVED.value
    end = list_changes(path, path.changes, path.change_count)
    if not path.change_count < end <= MAX_CHANGES or path.model_count == MAX_GOALS:
        return
    digest = ZERO
    for place in range(path.change_count, end):
        change = path.changes[place]
        digest += mix(mix(path.serial, word(change.offset)), word(change.value))
    # The upper half of a digest says which path it is of, so the table never needs clearing.
    digest = path.serial >> 48 << 48 | digest >> 16
    slot = integer(digest % word(len(path.model_digests)))
    for _ in range(64):
        if path.model_digests[slot] == digest:
            return
        if (path.model_digests[slot] ^ digest) >> 48:
            break
        slot = (slot + 1) % len(path.model_digests)
    path.model_digests[slot] = digest
    path.models[path.model_count].goal, path.models[path.model_count].end = path.goal_number, end
    path.model_count += 1
    path.change_count = end


def candidates(path: Record, data: bytes, makers: Sequence[tuple[str, bool, int]]) -> Iterator[Candidate]:
    """The models as inputs.

    `makers` has each rung's name, whether it is exact, and the count of models after it.
    """
    models = path["models"][: path["model_count"]]
    positions = path["goals"]["position"][models["goal"]].tolist()
    wants = path["goals"]["want"][models["goal"]].tolist()
    ends = models["end"].tolist()
    changes = path["changes"][: path["change_count"]].tolist()

    def build() -> Iterator[Candidate]:
        start = first = 0
        for rung, exact, last in makers:
            for number in range(first, last):
                result, length = bytearray(data), len(data)
                for offset, value in changes[start : ends[number]]:
                    if offset == LENGTH_OFFSET:
                        length = value
                    else:
                        result[offset] = value
                start = ends[number]
                if length != len(data):
                    result = result[:length].ljust(length, b"\0")
                yield Candidate(bytes(result), exact, rung, positions[number], wants[number])
            first = last

    return build()
