"""A model is the bytes and the length that differ from the traced input."""

from symfleet.concolic.jit import ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.loader import byte_term
from symfleet.concolic.operators import Op
from symfleet.concolic.proposals import LENGTH_OFFSET, STRETCH_OFFSET, Proposal
from symfleet.concolic.trial import assign
from symfleet.concolic.words import mix
from symfleet.concolic.workspace import MAX_CHANGES, MAX_GOALS, Status


@kernel
def list_changes(path: Record, changes: Record, start: int) -> int:
    """Writes the changes being tried to `changes`. Returns where they end, or -1 if they do not fit."""
    length = integer(path.terms[path.length_term].value) if path.length_term else path.length
    for place in range(path.touched_count):
        term = path.terms[path.touched[place]]
        if (
            term.op <= Op.LENGTH
            and term.value != term.traced
            and not length <= term.argument < STRETCH_OFFSET
        ):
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


def read_models(path: Record, first: int, rung: str, exact: bool) -> list[Proposal]:
    """The models from number `first` on."""
    models = path["models"][first : path["model_count"]]
    if not len(models):
        return []
    goals = path["goals"][models["goal"]]
    base = int(path["models"]["end"][first - 1]) if first else 0
    changes, ends = path["changes"][base : path["change_count"]].tolist(), (models["end"] - base).tolist()
    return [
        Proposal(rung, changes[start:end], None, exact, position, want)
        for start, end, position, want in zip(
            [0, *ends], ends, goals["position"].tolist(), goals["want"].tolist(), strict=False
        )
    ]
