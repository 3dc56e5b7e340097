"""Terms as SMT-LIB. Every solver reads this one translation, and so may the user."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symfleet.concolic.jit import Record
from symfleet.concolic.operators import Op
from symfleet.concolic.proposals import LENGTH_OFFSET

_BIT = "(ite {} #b1 #b0)".format
_BIT_VECTOR = {
    **{op: f"(bv{op.name.lower()} {{a}} {{b}})" for op in Op if Op.ADD <= op <= Op.ASHR},
    **{op: _BIT(f"(bv{op.name.lower()} {{a}} {{b}})") for op in Op if Op.ULT <= op <= Op.SLE},
    Op.EQ: _BIT("(= {a} {b})"),
    Op.NE: _BIT("(distinct {a} {b})"),
    Op.ZEXT: "((_ zero_extend {added}) {a})",
    Op.SEXT: "((_ sign_extend {added}) {a})",
    Op.EXTRACT: "((_ extract {high} {low}) {a})",
    Op.CONCAT: "(concat {a} {b})",
    Op.ITE: "(ite (= {a} #b1) {b} {c})",
}
_FLOAT_TO_BITS = {
    Op.FEQ: _BIT("(fp.eq {x} {y})"),
    Op.FLT: _BIT("(fp.lt {x} {y})"),
    Op.FLE: _BIT("(fp.leq {x} {y})"),
    Op.FTOSI: "(ite (fp.lt (fp.abs {x}) ((_ to_fp_unsigned {source}) RNE #x8000000000000000))"
    " ((_ fp.to_sbv 64) RTZ {x}) (_ bv0 64))",
}
_FLOAT = {
    **{op: f"(fp.{op.name[1:].lower()} RNE {{x}} {{y}})" for op in Op if Op.FADD <= op <= Op.FDIV},
    Op.FSQRT: "(fp.sqrt RNE {x})",
    Op.FFLOOR: "(fp.roundToIntegral RTN {x})",
    Op.FCAST: "((_ to_fp {result}) RNE {x})",
    Op.SITOF: "((_ to_fp {result}) RNE {a})",
    Op.UITOF: "((_ to_fp_unsigned {result}) RNE {a})",
}
_FLOAT_FORMATS = {32: "8 24", 64: "11 53"}
_FIELDS = ("op", "width", "a", "b", "c", "argument", "entries", "traced", "held")


class Query(NamedTuple):
    text: str
    variables: dict[str, int]
    """The offset of the byte that each name stands for, or LENGTH_OFFSET."""
    has_floats: bool


class Choice(NamedTuple):
    """A term must take one of these values."""

    term: int
    values: Sequence[int]


def _number(value: int, width: int) -> str:
    return f"(_ bv{value} {width})"


def _within(name: str, low: int, span: int, width: int) -> str:
    if not span:
        return f"(= {name} {_number(low, width)})"
    return f"(bvule (bvsub {name} {_number(low, width)}) {_number(span, width)})"


def _runs(members: int) -> Iterator[tuple[int, int]]:
    """Each run of ones, as its first bit and its span."""
    while members:
        low = (members & -members).bit_length() - 1
        carried = members + (1 << low)
        yield low, (carried & -carried).bit_length() - 2 - low
        members &= carried


def _table(rows: list[tuple[int, int]], key_width: int, width: int) -> str:
    """A function's body: a test of `key` for each run of neighbouring keys that have one value."""
    tests = []
    for (_, value), run in itertools.groupby(
        enumerate(rows[1:]), lambda row: (row[1][0] - row[0], row[1][1])
    ):
        keys = [key for _, (key, _) in run]
        if value != rows[0][1]:
            tests.append(f"(ite {_within('key', keys[0], len(keys) - 1, key_width)} {_number(value, width)} ")
    return "".join(tests) + _number(rows[0][1], width) + ")" * len(tests)


def _known_values(path: Record, index: int, name: str) -> Iterator[str]:
    term = path["terms"][index]
    width, span = int(term["width"]), int(term["span"])
    if span < 2**width - 1:
        yield f"(assert {_within(name, int(term['low']), span, width)})"
    if term["op"] == Op.INPUT:
        members = int.from_bytes(path["bytes"]["allowed"][term["entries"]].tobytes(), "little")
        if members != 2**256 - 1:
            yield f"(assert (or false {' '.join(_within(name, *run, 8) for run in _runs(members))}))"


def translate(
    path: Record,
    indices: NDArray[np.int64],
    before: int,
    wanted: dict[int, int],
    summarised: bool = False,
    choice: Choice | None = None,
) -> Query:
    """Asserts the traced value of each term that is held before that position, and the `wanted` values.

    Operands come before their users. If `summarised`, what is known of each variable is added. Terms are
    numbered from 0, so the same question on another path has the same text.
    """
    terms = path["terms"][indices]
    lines: list[str] = []
    names, widths = {0: ""}, {0: 0}
    variables: dict[str, int] = {}
    tables: dict[tuple[int, int, int], str] = {}
    has_floats = False
    for index, op, width, a, b, c, argument, entries, traced, held in zip(
        indices.tolist(), *(terms[field].tolist() for field in _FIELDS), strict=True
    ):
        name, sort, body = f"t{len(names)}", f"(_ BitVec {width})", None
        if op == Op.CONST:
            name = _number(traced, width)
        elif op <= Op.LENGTH:
            name = "length" if argument == LENGTH_OFFSET else f"byte{argument}"
            variables[name] = argument
            lines.append(f"(declare-const {name} {sort})")
            if summarised:
                lines.extend(_known_values(path, index, name))
        elif op in _BIT_VECTOR:
            body = _BIT_VECTOR[op].format(
                a=names[a],
                b=names[b],
                c=names[c],
                added=width - widths[a],
                low=argument,
                high=argument + width - 1,
            )
        elif op == Op.LOOKUP:
            if (table := (argument, widths[a], width)) not in tables:
                tables[table] = f"table{len(tables)}"
                rows = _table(path["rows"][argument : argument + entries + 1].tolist(), widths[a], width)
                lines.append(f"(define-fun {tables[table]} ((key (_ BitVec {widths[a]}))) {sort} {rows})")
            body = f"({tables[table]} {names[a]})"
        else:
            has_floats = True
            source, result = _FLOAT_FORMATS.get(widths[a]), _FLOAT_FORMATS.get(width)
            x, y = (f"((_ to_fp {source}) {names[operand]})" for operand in (a, b))
            text = (_FLOAT | _FLOAT_TO_BITS)[op].format(a=names[a], x=x, y=y, source=source, result=result)
            if op in _FLOAT_TO_BITS:
                body = text
            else:
                # SMT-LIB has no way from a number to its bits, so the bits are declared and tied to it.
                lines.append(
                    f"(declare-const {name} {sort})\n(assert (= ((_ to_fp {result}) {name}) {text}))"
                )
        if body:
            lines.append(f"(define-fun {name} () {sort} {body})")
        names[index], widths[index] = name, width
        if held < before:
            lines.append(f"(assert (= {name} {_number(traced, width)}))")
    lines.extend(
        f"(assert (= {names[index]} {_number(value, widths[index])}))" for index, value in wanted.items()
    )
    if choice:
        tests = (_within(names[choice.term], value, 0, widths[choice.term]) for value in choice.values)
        lines.append(f"(assert (or false {' '.join(tests)}))")
    return Query(
        "\n".join([f"(set-logic {'QF_BVFP' if has_floats else 'QF_BV'})", *lines]), variables, has_floats
    )


def path_constraints(path: Record) -> str:
    """A script whose models are the inputs that take the traced path."""
    query = translate(path, np.arange(1, path["term_count"]), int(path["event_count"]), {})
    return f"{query.text}\n(check-sat)\n"
