"""Chooses which sides of which branches to solve for.

Effort 0 takes a side that no run has taken (the frontier) a few times, and any other side once in each
context. Effort 1 takes each side once in each context of this input. Effort 2 takes a random sample of all.
"""

import numpy as np

from symfleet.concolic.branch_map import claim, claim_try, key_of
from symfleet.concolic.checksums import checksum_in
from symfleet.concolic.evaluator import entry_of
from symfleet.concolic.jit import ONE, Record, Word, integer, kernel, word
from symfleet.concolic.layout import HIT_MAP_SIZE, EventKind
from symfleet.concolic.operators import Op
from symfleet.concolic.orders import Action
from symfleet.concolic.words import mix, smear
from symfleet.concolic.workspace import MAX_GOALS, Status, random_below

FRONTIER_TRIES = 24
FRONTIER_TRIES_PER_INPUT = 2
SAMPLED_GOALS = 1024
DISTINCT_TURNS = 8


@kernel
def _tally(path: Record, digest: Word) -> int:
    """How often this was counted before on this path. A collision starts the count again."""
    tally = path.tallies[digest % word(len(path.tallies))]
    stamped = mix(digest, path.serial)
    tally.count = tally.count + 1 if tally.key == stamped else 0
    tally.key = stamped
    return integer(tally.count)


@kernel
def _is_among(names: Record, name: np.uint32) -> bool:
    low, high = 0, len(names)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if names[middle] < name else (low, middle)
    return bool(low < len(names) and names[low] == name)


@kernel
def _mends_a_checksum(path: Record, goal: Record) -> bool:
    """Both sides of such a test are soon covered, but it hides something else in each input that fails it."""
    field, _, passes = checksum_in(path, path.terms[goal.term])
    return bool(path.mends_checksums and field and not passes) and not _tally(path, ~goal.side)


@kernel
def _is_wanted(
    path: Record, flags: Record, news: Record, effort: int, goal: Record, in_context: Word
) -> bool:
    """Claims the goal in the branch map, if it is new there."""
    wanted = claim(flags, news, word(goal.key))
    if goal.frontier and _tally(path, goal.side) < FRONTIER_TRIES_PER_INPUT:
        # The same test after the same test would most likely fail in the same way.
        before = path.terms[path.events[max(goal.position - 1, 0)].term].shape
        situation = key_of(mix(mix(goal.side, path.terms[goal.term].shape), before))
        if claim(flags, news, situation) and not wanted:
            goal.key, wanted = situation, claim_try(flags, news, goal.side, FRONTIER_TRIES)
    if wanted or _mends_a_checksum(path, goal):
        return True
    goal.key = key_of(mix(in_context, path.serial + word(goal.position)))
    if effort == 1:
        return _tally(path, in_context) == 0
    return effort > 1 and random_below(path, path.event_count) < SAMPLED_GOALS


@kernel
def _consider(
    path: Record,
    flags: Record,
    news: Record,
    effort: int,
    continued: Record,
    position: int,
    turn: Word,
    arm: Word,
    want: Word,
) -> None:
    event = path.events[position]
    term, side = path.terms[event.term], mix(word(event.site), arm << 32)
    # As in AFL's map, later turns of a loop count as new at each power of two. A test against other
    # constants is also new: that is how a loop goes through a keyword, or a list of them.
    in_context = mix(mix(side, word(event.context)), turn if turn < word(DISTINCT_TURNS) else smear(turn))
    if event.kind != EventKind.PIN:
        in_context = mix(in_context, term.sought)
    slot = (word(event.site) + arm) % word(HIT_MAP_SIZE)
    # The program counts the hits of its own jumps. For other events, the traces are all there is.
    covered = slot if event.kind <= EventKind.SWITCH else key_of(side)
    if want == term.traced:
        claim(flags, news, key_of(in_context))
        claim(flags, news, covered)
        return
    action = (
        path.actions[slot] if event.kind <= EventKind.SWITCH and path.actions[slot] else path.usual_action
    )
    if path.goal_count == MAX_GOALS or action == Action.SKIP:
        return
    goal = path.goals[path.goal_count]
    goal.position, goal.term, goal.want, goal.side = position, event.term, want, side
    goal.frontier = action or (not flags[covered] and event.kind != EventKind.PIN)
    goal.status, goal.action = Status.OPEN.value, action
    goal.key, goal.name = key_of(in_context), mix(mix(side, word(event.context)), turn) >> 32
    if len(continued):
        path.goal_count += _is_among(continued, goal.name)
    else:
        path.goal_count += action != Action.USUAL or _is_wanted(path, flags, news, effort, goal, in_context)


@kernel
def choose_goals(path: Record, flags: Record, news: Record, effort: int, continued: Record) -> None:
    """If `continued` is not empty, it holds in order the names of the goals to take."""
    for position in range(path.event_count):
        event = path.events[position]
        term = path.terms[event.term]
        if not term.variable:
            continue
        turn = word(_tally(path, mix(word(event.context) << 32, word(event.site))))
        if term.op != Op.LOOKUP or term.width == 1:
            for want in (term.traced, term.traced ^ ONE):
                _consider(path, flags, news, effort, continued, position, turn, want, want)
            continue
        # Each successor of a switch is a side, and so is each entry of a table of addresses.
        taken = entry_of(path, term, path.terms[term.a].traced)
        for row in range(term.argument + (event.kind == EventKind.JUMP), term.argument + 1 + term.entries):
            want = path.rows[row].value
            if row == taken or want != path.rows[row - 1].value or row <= term.argument + 1:
                arm = (
                    want % word(HIT_MAP_SIZE) if event.kind == EventKind.SWITCH else word(row - term.argument)
                )
                _consider(path, flags, news, effort, continued, position, turn, arm, want)
