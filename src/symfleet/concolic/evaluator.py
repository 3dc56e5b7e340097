"""The concrete meaning of each operator."""

import numpy as np

from symfleet.concolic.jit import ALL, ZERO, Record, Word, kernel, word
from symfleet.concolic.operators import Op
from symfleet.concolic.words import as_float, as_signed, float_bits, mask_of


@kernel
def entry_of(path: Record, table: Record, key: Word) -> int:
    """The row that has this key, or the table's first row, which has the default."""
    low, high = table.argument + 1, table.argument + 1 + table.entries
    if key < word(table.entries) and path.rows[low + np.int64(key)].key == key:
        return low + np.int64(key)  # type: ignore[no-any-return]
    while low < high:
        middle = (low + high) >> 1
        if path.rows[middle].key == key:
            return middle  # type: ignore[no-any-return]
        if path.rows[middle].key < key:
            low = middle + 1
        else:
            high = middle
    return table.argument  # type: ignore[no-any-return]


@kernel
def _divide(op: int, width: int, x: Word, y: Word) -> Word:
    if op == Op.UDIV:
        return x // y if y else ALL
    if op == Op.UREM:
        return x % y if y else x
    x_negative, y_negative = as_signed(x, width) < 0, as_signed(y, width) < 0
    top = (ZERO - x) & mask_of(width) if x_negative else x
    bottom = (ZERO - y) & mask_of(width) if y_negative else y
    if op == Op.SDIV:
        quotient = top // bottom if bottom else ALL
        return ZERO - quotient if x_negative != y_negative else quotient
    rest = top % bottom if bottom else top
    return ZERO - rest if x_negative else rest


@kernel
def _floating(op: int, width: int, x_width: int, x: Word, y: Word) -> Word:
    # A float32 goes straight from the integer: through a double it would be rounded twice.
    if op == Op.SITOF:
        whole = as_signed(x, x_width)
        return float_bits(np.float64(np.float32(whole)) if width == 32 else np.float64(whole), width)
    if op == Op.UITOF:
        return float_bits(np.float64(np.float32(x)) if width == 32 else np.float64(x), width)
    p, q = as_float(x, x_width), as_float(y, x_width)
    if op == Op.FTOSI:
        return word(np.int64(p)) if abs(p) < 2.0**63 else ZERO
    if op >= Op.FEQ:
        return word(p == q if op == Op.FEQ else p < q if op == Op.FLT else p <= q)
    if op == Op.FSQRT:
        p = np.sqrt(p)
    elif op == Op.FFLOOR:
        p = np.floor(p)
    elif op >= Op.FADD:
        p = p + q if op == Op.FADD else p - q if op == Op.FSUB else p * q if op == Op.FMUL else p / q
    return float_bits(p, width)


@kernel
def evaluate(path: Record, term: Record, x: Word, y: Word, z: Word) -> Word:
    """The value of a term that has operands, given theirs."""
    op, width = term.op, term.width
    if op == Op.ZEXT:
        return x
    if op == Op.ITE:
        return y if x else z
    if op == Op.EQ:
        return word(x == y)
    if op == Op.NE:
        return word(x != y)
    if op == Op.ULT:
        return word(x < y)
    if op == Op.ULE:
        return word(x <= y)
    x_width = path.terms[term.a].width
    if op == Op.ADD:
        result = x + y
    elif op == Op.AND:
        result = x & y
    elif op == Op.OR:
        result = x | y
    elif op == Op.XOR:
        result = x ^ y
    elif op == Op.SUB:
        result = x - y
    elif op == Op.MUL:
        result = x * y
    elif op == Op.SHL:
        result = x << y if y < word(width) else ZERO
    elif op == Op.LSHR:
        result = x >> y if y < word(width) else ZERO
    elif op == Op.ASHR:
        result = word(as_signed(x, width) >> np.int64(min(y, word(63))))
    elif op == Op.SEXT:
        result = word(as_signed(x, x_width))
    elif op == Op.EXTRACT:
        result = x >> term.argument
    elif op == Op.CONCAT:
        result = x << (width - x_width) | y
    elif op == Op.SLT:
        result = word(as_signed(x, x_width) < as_signed(y, x_width))
    elif op == Op.SLE:
        result = word(as_signed(x, x_width) <= as_signed(y, x_width))
    elif op == Op.LOOKUP:
        result = path.rows[entry_of(path, term, x)].value
    elif Op.UDIV <= op <= Op.SREM:
        result = _divide(op, width, x, y)
    else:
        result = _floating(op, width, x_width, x, y)
    return result & mask_of(width)
