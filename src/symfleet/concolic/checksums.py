"""Keeps checksums right in proposals that the path alone would leave broken.

A rung honours only the checksums before its goal, and a source none. A checksum is known by its shape: a
small term, the stored field, is compared for equality with a large one. A stored length looks the same.
"""

import numpy as np

from symfleet.concolic.inverse import aim
from symfleet.concolic.jit import ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.layout import EventKind
from symfleet.concolic.loader import byte_term
from symfleet.concolic.models import apply_change, list_changes
from symfleet.concolic.operators import Op
from symfleet.concolic.prefix import advance, rewind, tighten
from symfleet.concolic.proposals import Proposal
from symfleet.concolic.trial import settle, undo

MIN_SUM_SIZE = 64
NESTING = 2
"""A checksum may cover another that is tested after it."""
MAX_WORK = 1 << 24


@kernel
def checksum_in(path: Record, term: Record) -> tuple[int, int, bool]:
    """The stored term, the computed one, and whether they agree. Zeros if the term tests no checksum."""
    terms, test = path.terms, term
    # The answer may come wrapped, and both may be on one side, as in `(stored ^ computed) == -1`.
    while True:
        op = term.op
        if op == Op.EQ or op == Op.NE:
            test = term
        elif op != Op.ZEXT and op != Op.XOR and op != Op.ADD and op != Op.SUB:
            return 0, 0, False
        if terms[term.a].variable and terms[term.b].variable:
            break
        term = terms[term.a if terms[term.a].variable else term.b]
    small, large = (term.a, term.b) if terms[term.a].size < terms[term.b].size else (term.b, term.a)
    is_sum = terms[large].size >= max(MIN_SUM_SIZE, 2 * terms[small].size)
    if not is_sum or terms[small].variable == path.length_term or not Op.EQ <= test.op <= Op.NE:
        return 0, 0, False
    return integer(small), integer(large), terms[test.a].traced == terms[test.b].traced


@kernel
def _survey(path: Record) -> int:
    """Lists the checksums that the input passes, and gives each byte the last one that covers it."""
    terms, count = path.terms, 0
    for position in range(path.event_count):
        event = path.events[position]
        term = terms[event.term]
        is_first = term.held == position and event.kind != EventKind.PIN
        if is_first and count < len(path.checksums) and checksum_in(path, term)[2]:
            path.checksums[count] = position
            count += 1
    path.checksum_count = count
    if not count:
        return 0
    for index in range(path.term_count):
        terms[index].probe = ZERO
    for position in path.checksums[:count]:
        terms[checksum_in(path, terms[path.events[position].term])[1]].probe = position + 1
    for index in range(path.term_count - 1, 0, -1):
        term = terms[index]
        for operand in (term.a, term.b, term.c):
            terms[operand].probe = max(terms[operand].probe, term.probe)
        if term.op == Op.INPUT:
            path.bytes[term.entries].summed_until = term.probe
    return count


@kernel
def learn_fields(path: Record) -> None:
    """Only the rest of the path says what a field may hold, such as octal digits."""
    undo(path)
    rewind(path)
    for position in path.checksums[: path.checksum_count]:
        advance(path, position)
        tighten(path, checksum_in(path, path.terms[path.events[position].term])[0])
        path.position += 1


@kernel
def _spread(path: Record) -> None:
    """Evaluates the changes, whatever they break."""
    position, path.position = path.position, 0
    settle(path, path.errand)
    path.position = position


@kernel
def repair(path: Record, changes: Record, position: int, want: Word) -> tuple[int, bool]:
    """Leaves in `path.changes` the changes that mend what `changes` break, but for the test at `position`.

    Returns their number, and whether the path up to `position` still holds and gives that event `want`.
    """
    errand, horizon = path.errand, 0
    for offset, _ in changes:
        variable = byte_term(path, offset) if offset >= 0 else 0
        horizon = max(horizon, path.bytes[path.terms[variable].entries].summed_until if variable else 0)
    if not horizon:
        return 0, False
    undo(path)
    errand.position, path.varied = max(horizon, position), 0
    for offset, value in changes:
        apply_change(path, errand, offset, word(value))
    _spread(path)
    mended = False
    for _ in range(NESTING):
        for place in path.checksums[: path.checksum_count]:
            index = path.events[place].term
            term = path.terms[index]
            if place < horizon and place != position and term.value != term.traced:
                mended |= aim(path, errand, index, term.traced)
                _spread(path)
    exact = path.terms[path.events[position].term].value == want
    for touched in path.touched[: path.touched_count]:
        term = path.terms[touched]
        exact &= term.held >= position or term.value == term.traced
    return list_changes(path, path.changes, 0) if mended else 0, exact


class Checksums:
    """Of the path that is loaded, once the rungs are done with it."""

    def __init__(self, path: Record) -> None:
        self.repairs = 0
        self._path, self._serial = path, path["serial"]
        self._work_left = MAX_WORK if path["mends_checksums"] and _survey(path) else 0
        if self._work_left:
            learn_fields(path)

    def repaired(self, proposals: list[Proposal]) -> list[Proposal]:
        """A source that traces again has replaced the path, and its proposals stay as they are."""
        if self._work_left <= 0 or self._path["serial"] != self._serial:
            return proposals
        return [self._repaired(proposal) for proposal in proposals]

    def _repaired(self, proposal: Proposal) -> Proposal:
        path, changes = self._path, list(proposal.changes)
        if proposal.splice:
            start, end, text = proposal.splice
            if end - start != len(text) or end > path["length"]:
                return proposal
            changes += enumerate(text, start)
        if self._work_left <= 0 or not changes:
            return proposal
        before = int(path["work"])
        count, exact = repair(path, np.array(changes, np.int64), proposal.position, word(proposal.want))
        self._work_left -= int(path["work"]) - before
        if count <= 0 or (proposal.exact and not exact):
            return proposal
        self.repairs += 1
        return proposal._replace(
            changes=list(dict(changes + path["changes"][:count].tolist()).items()), splice=None
        )
