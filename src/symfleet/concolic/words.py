"""Arithmetic on words of 1 to 64 bits."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from symfleet.concolic.jit import ALL, ONE, ZERO, Word, kernel, word


@kernel
def mask_of(width: int) -> Word:
    return ALL >> (64 - width)


@kernel
def sign_bit(width: int) -> Word:
    return ONE << (width - 1)


@kernel
def as_signed(value: Word, width: int) -> np.int64:
    return np.int64(value << (64 - width)) >> (64 - width)


@kernel
def as_float(value: Word, width: int) -> np.float64:
    if width == 32:
        return np.float64(np.uint32(value).view(np.float32))
    return np.uint64(value).view(np.float64)


@kernel
def float_bits(number: float | np.float64, width: int) -> Word:
    if width == 32:
        return word(np.float32(number).view(np.uint32))
    return np.float64(number).view(np.uint64)


@kernel
def smear(value: Word) -> Word:
    """Every bit up to the highest one set."""
    return ALL >> leading_zeros(value) if value else ZERO


@kernel
def mix(state: Word, value: Word) -> Word:
    mixed = (state ^ word(value)) * word(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> 32)) + word(0x632BE59BD9B4E019)


@kernel
def odd_inverse(odd: Word) -> Word:
    """The inverse modulo 2**64. Each round of Newton's method doubles the bits that are right."""
    inverse = odd
    for _ in range(5):
        inverse *= word(2) - odd * inverse
    return inverse
