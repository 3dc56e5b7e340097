"""The operator table. The pass, the runtime and the solver all take their numbering from it.

Values are bit vectors of 1 to 64 bits, with SMT-LIB's results for division by zero and long shifts. A
floating-point number is its 32 or 64 bits. Operators are listed by their number of operands.
"""

import enum


class Op(enum.IntEnum):
    CONST = 0
    INPUT = enum.auto()
    """The input's byte at offset `b`."""
    LENGTH = enum.auto()

    ZEXT = enum.auto()
    SEXT = enum.auto()
    EXTRACT = enum.auto()
    """The bits of `a` from bit `b` up."""
    LOOKUP = enum.auto()
    """The value for key `a` in the table at row `b`, which has `c` entries."""
    FCAST = enum.auto()
    SITOF = enum.auto()
    UITOF = enum.auto()
    FTOSI = enum.auto()
    """Towards zero; 0 if the result does not fit 64 signed bits."""
    FSQRT = enum.auto()
    FFLOOR = enum.auto()

    CONCAT = enum.auto()
    """`a` above `b`."""
    ADD = enum.auto()
    SUB = enum.auto()
    MUL = enum.auto()
    UDIV = enum.auto()
    SDIV = enum.auto()
    UREM = enum.auto()
    SREM = enum.auto()
    AND = enum.auto()
    OR = enum.auto()
    XOR = enum.auto()
    SHL = enum.auto()
    LSHR = enum.auto()
    ASHR = enum.auto()
    EQ = enum.auto()
    NE = enum.auto()
    ULT = enum.auto()
    ULE = enum.auto()
    SLT = enum.auto()
    SLE = enum.auto()
    FADD = enum.auto()
    FSUB = enum.auto()
    FMUL = enum.auto()
    FDIV = enum.auto()
    FEQ = enum.auto()
    FLT = enum.auto()
    FLE = enum.auto()

    ITE = enum.auto()
    """`b` if `a`, else `c`."""


def arity(op: int) -> int:
    return (op >= Op.ZEXT) + (op >= Op.CONCAT) + (op >= Op.ITE)
