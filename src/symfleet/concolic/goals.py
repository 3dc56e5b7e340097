"""Chooses which sides of which branches to solve for.

Effort 0 takes a side that no run has taken (the frontier) a few times, and any other side once in each
context. Effort 1 takes each side once in each context of this input. Effort 2 takes them all.
"""

from symfleet.concolic.branch_map import claim, claim_try, key_of
from symfleet.concolic.evaluator import entry_of
from symfleet.concolic.jit import ONE, Record, Word, integer, kernel, word
from symfleet.concolic.layout import HIT_MAP_SIZE, EventKind
from symfleet.concolic.operators import Op
from symfleet.concolic.words import mix, smear
from symfleet.concolic.workspace import MAX_GOALS, Status, random_below

FRONTIER_TRIES = 24
FRONTIER_TRIES_PER_INPUT = 2
SAMPLED_GOALS = 1024
DISTINCT_TURNS = 8


@kernel
def _tally(path: Record, digest: Word) -> int:
    """How often this was counted before on this path. A collision starts the count again."""
    digest = mix(digest, path.serial)
    tally = path.tallies[digest % word(len(path.tallies))]
    tally.count = tally.count + 1 if tally.key == digest else 0
    tally.key = digest
    return integer(tally.count)


@kernel
def _consider(
    path: Record,
    flags: Record,
    news: Record,
    effort: int,
    position: int,
    arm: Word,
    want: Word,
    context: Word,
) -> None:
    event = path.events[position]
    side = mix(word(event.site), arm << 32)
    in_context = mix(side, context)
    if want == path.terms[event.term].traced:
        claim(flags, news, key_of(in_context))
        return
    if path.goal_count == MAX_GOALS:
        return
    if event.kind <= EventKind.SWITCH:
        frontier = not flags[(word(event.site) + arm) % word(HIT_MAP_SIZE)]
    else:
        frontier = not flags[key_of(side)] and event.kind != EventKind.PIN
    key = key_of(in_context)
    wanted = claim(flags, news, key)
    if frontier and not wanted and _tally(path, side) < FRONTIER_TRIES_PER_INPUT:
        # The same test after the same test would most likely fail in the same way.
        before = path.terms[path.events[max(position - 1, 0)].term].shape
        key = key_of(mix(mix(side, path.terms[event.term].shape), before))
        wanted = claim(flags, news, key) and claim_try(flags, news, side, FRONTIER_TRIES)
    if effort and not wanted:
        key = key_of(mix(in_context, path.serial + word(position)))
        wanted = (
            _tally(path, in_context) == 0
            if effort == 1
            else random_below(path, path.event_count) < SAMPLED_GOALS
        )
    if wanted:
        goal = path.goals[path.goal_count]
        goal.position, goal.term, goal.want = position, event.term, want
        goal.side, goal.key, goal.frontier, goal.status = side, key, frontier, Status.OPEN.value
        path.goal_count += 1


@kernel
def choose_goals(path: Record, flags: Record, news: Record, effort: int) -> None:
    for position in range(path.event_count):
        event = path.events[position]
        term = path.terms[event.term]
        if not term.variable:
            continue
        # As in AFL's map, later turns of a loop count as new at each power of two. A test against
        # other constants is also new: that is how a loop goes through a keyword, or a list of them.
        place = mix(word(event.context) << 32, word(event.site))
        turn = word(_tally(path, place))
        context = mix(place, turn if turn < word(DISTINCT_TURNS) else smear(turn))
        if event.kind != EventKind.PIN:
            context = mix(context, term.sought)
        if event.kind > EventKind.SWITCH:
            claim(flags, news, key_of(mix(word(event.site), term.traced << 32)))
        if term.op != Op.LOOKUP or term.width == 1:
            for want in (term.traced, term.traced ^ ONE):
                _consider(path, flags, news, effort, position, want, want, context)
            continue
        # Each successor of a switch is a side, and so is each entry of a table of addresses.
        taken = entry_of(path, term, path.terms[term.a].traced)
        for row in range(term.argument + (event.kind == EventKind.JUMP), term.argument + 1 + term.entries):
            want = path.rows[row].value
            if row == taken or want != path.rows[row - 1].value or row <= term.argument + 1:
                arm = (
                    want % word(HIT_MAP_SIZE) if event.kind == EventKind.SWITCH else word(row - term.argument)
                )
                _consider(path, flags, news, effort, position, arm, want, context)
