"""Copies what the events depend on out of a trace, and indexes it.

The trace was written by a program under test, which may have scribbled on it. A node that makes no sense
becomes a constant.
"""

import numpy as np

from symfleet.concolic.jit import ONE, ZERO, Record, Word, integer, kernel, word
from symfleet.concolic.layout import MAX_EVENTS, MAX_NODES, MAX_TABLE_ROWS, EventKind
from symfleet.concolic.operators import Op, arity
from symfleet.concolic.proposals import STRETCH_OFFSET
from symfleet.concolic.words import mask_of, mix, sign_bit, smear
from symfleet.concolic.workspace import MANY, MAX_SMALL_CONE, NEVER

_arity = kernel(arity)


@kernel
def is_enumerable(path: Record, term: Record) -> bool:
    """Whether the term is a small function of one byte, so that trying all 256 values settles it."""
    return bool(term.variable > 0 and term.variable != path.length_term and term.size < MAX_SMALL_CONE)


@kernel
def _operand_count(trace: Record, index: int, rows: int) -> int:
    """-1 for a damaged node."""
    node = trace.nodes[index]
    count = _arity(node.op)
    sound = node.op <= Op.ITE and 1 <= node.width <= 64
    sound &= (count < 1 or node.a < index) and (count < 2 or node.b < index) and (count < 3 or node.c < index)
    sound &= node.op != Op.LOOKUP or np.int64(node.b) + np.int64(node.c) < rows
    return count if sound else -1


@kernel
def _possible_bits(path: Record, term: Record) -> Word:
    a, b = path.terms[term.a], path.terms[term.b]
    op, by = term.op, b.traced & word(63)
    if op == Op.CONST:
        return term.traced
    if op == Op.ZEXT or (op == Op.SEXT and not a.bits & sign_bit(a.width)):
        return a.bits
    if op == Op.EXTRACT:
        return a.bits >> term.argument
    if op == Op.CONCAT:
        return a.bits << b.width | b.bits
    if op == Op.AND:
        return a.bits & b.bits
    if op == Op.OR or op == Op.XOR or (op == Op.ADD and not a.bits & b.bits):
        return a.bits | b.bits
    if op == Op.ITE:
        return b.bits | path.terms[term.c].bits
    if op == Op.SHL and b.op == Op.CONST:
        return a.bits << by
    if op == Op.LSHR:
        return a.bits >> by if b.op == Op.CONST else smear(a.bits)
    if op == Op.MUL and b.op == Op.CONST and not b.traced & (b.traced - ONE):
        return a.bits * b.traced
    return ~ZERO


@kernel
def placed_shape(path: Record, term: Record) -> Word:
    """A term's shape, with the place of its byte."""
    return mix(term.shape, word(path.terms[term.variable].argument)) if term.variable > 0 else term.shape


@kernel
def _describe(path: Record, index: int) -> None:
    term = path.terms[index]
    a, b, c = path.terms[term.a], path.terms[term.b], path.terms[term.c]
    variable = index if term.op == Op.INPUT or term.op == Op.LENGTH else 0
    for other in (a.variable, b.variable, c.variable):
        if other and other != variable:
            variable = MANY if variable else other
    term.variable = variable
    term.size = min(255, 1 + a.size + b.size + c.size)
    term.bits = (_possible_bits(path, term) & mask_of(term.width)) | term.traced
    term.sought = a.sought | b.sought | c.sought
    if Op.EQ <= term.op <= Op.NE and b.op == Op.CONST and a.size < 16 and variable != path.length_term:
        term.sought |= ONE << (mix(ONE, b.traced) >> 58)
    detail = ZERO
    if term.op == Op.CONST:
        detail = term.traced
    elif term.op == Op.LOOKUP:
        detail = path.rows[term.argument].key
    elif term.op == Op.EXTRACT:
        detail = word(term.argument)
    shape = mix(mix(word(term.op) << 8, word(term.width)), detail)
    if variable == MANY:
        term.shape = mix(mix(mix(shape, placed_shape(path, a)), placed_shape(path, b)), placed_shape(path, c))
    else:
        term.shape = mix(mix(mix(shape, a.shape), b.shape), c.shape)


@kernel
def byte_term(path: Record, offset: int) -> int:
    """0 if no event depends on that byte."""
    index = integer(path.term_of_offset[offset])
    term = path.terms[index]
    return index if index < path.term_count and term.op == Op.INPUT and term.argument == offset else 0


@kernel
def _is_variable(path: Record, node: Record, data: bytes) -> bool:
    if node.b >= STRETCH_OFFSET:
        return bool(path.stretches and node.b <= STRETCH_OFFSET + len(data) and node.width == 8)
    return bool(node.b < len(data) and node.width == 8 and word(data[node.b]) == node.value)


@kernel
def _copy_node(path: Record, trace: Record, index: int, rows: int, data: bytes) -> int:
    node, needed = trace.nodes[index], path.term_of_node[index]
    count = _operand_count(trace, index, rows)
    op = node.op if count >= 0 else np.uint8(Op.CONST.value)
    if op == Op.INPUT and not _is_variable(path, node, data):
        op = np.uint8(Op.CONST.value)
    # A forked child makes nodes of its own for the same variables.
    twin = byte_term(path, integer(node.b)) if op == Op.INPUT else path.length_term if op == Op.LENGTH else 0
    if twin:
        path.terms[twin].needed = min(path.terms[twin].needed, needed)
        return twin
    place: int = path.term_count
    path.term_count += 1
    term = path.terms[place]
    term.op, term.width = op, min(max(node.width, 1), 64)
    term.value = term.traced = node.value & mask_of(term.width)
    term.a = path.term_of_node[node.a] if count >= 1 else 0
    term.b = path.term_of_node[node.b] if count >= 2 else 0
    term.c = path.term_of_node[node.c] if count >= 3 else 0
    term.argument, term.entries = node.b & 63 if op == Op.EXTRACT else node.b, node.c
    term.needed, term.held = needed, NEVER
    term.dirty = term.first_user = term.visit = term.reached = 0
    if op == Op.INPUT:
        path.term_of_offset[node.b], term.entries = place, path.byte_count
        path.bytes[path.byte_count].first_event = NEVER
        path.byte_count += 1
    elif op == Op.LENGTH:
        path.length_term, term.argument = place, -1
    _describe(path, place)
    return place


@kernel
def _link_users(path: Record) -> None:
    """The users of term t end up in `users`, in order, from its `first_user` to that of term t + 1."""
    terms = path.terms
    terms[0].first_user = terms[path.term_count].first_user = 0
    for index in range(1, path.term_count):
        for operand in (terms[index].a, terms[index].b, terms[index].c):
            terms[operand].first_user += terms[operand].variable != 0
    for index in range(1, path.term_count + 1):
        terms[index].first_user += terms[index - 1].first_user
    for index in range(path.term_count - 1, 0, -1):
        for operand in (terms[index].a, terms[index].b, terms[index].c):
            if terms[operand].variable:
                terms[operand].first_user -= 1
                path.users[terms[operand].first_user] = index


@kernel
def load_path(path: Record, trace: Record, data: bytes) -> None:
    nodes = min(trace.counts.nodes, MAX_NODES)
    events = min(trace.counts.events, MAX_EVENTS)
    rows = min(trace.counts.rows, MAX_TABLE_ROWS)
    path.term_count, path.event_count, path.length = 1, events, len(data)
    path.byte_count = path.length_term = path.visit = path.goal_count = path.model_count = (
        path.change_count
    ) = 0
    path.serial = mix(path.serial, path.random)
    path.terms[0].width, path.terms[0].held = 1, NEVER
    for row in range(rows):
        path.rows[row].key, path.rows[row].value = trace.rows[row].key, trace.rows[row].value

    # Until a node is copied, its place in `term_of_node` holds the first event that needs it.
    needed = path.term_of_node
    for index in range(nodes):
        needed[index] = NEVER
    for position in range(events - 1, -1, -1):
        source, event = trace.events[position], path.events[position]
        event.term = source.node if source.node < nodes else 0
        event.site, event.context, event.kind = source.site, source.context, source.kind
        needed[event.term] = position
    for index in range(nodes - 1, 0, -1):
        if needed[index] != NEVER:
            node = trace.nodes[index]
            operands = (node.a, node.b, node.c)
            for which in range(_operand_count(trace, index, rows)):
                needed[operands[which]] = min(needed[operands[which]], needed[index])
    needed[0] = 0
    for index in range(1, nodes):
        needed[index] = _copy_node(path, trace, index, rows, data) if needed[index] != NEVER else 0
    _link_users(path)

    for position in range(events - 1, -1, -1):
        event = path.events[position]
        event.term = path.term_of_node[event.term]
        term = path.terms[event.term]
        if event.kind != EventKind.SELECT and term.variable:
            term.held = position
            if is_enumerable(path, term):
                byte = path.bytes[path.terms[term.variable].entries]
                event.next_on_byte, byte.first_event = byte.first_event, position
