// The concrete meaning of each operator.
#pragma once
#include "../pass/steps.h"
#include <string.h>

namespace symfleet {

// A value with its label. Label 0 is concrete; any other is the number of a node.
struct Sym {
  uint64_t value;
  uint32_t label;
  uint8_t width;
};

inline Sym concrete(uint64_t value, unsigned width) { return {value & mask_of(width), 0, uint8_t(width)}; }
inline int64_t as_signed(Sym a) { return int64_t(a.value << (64 - a.width)) >> (64 - a.width); }

inline double as_double(Sym a) {
  return a.width == 32 ? __builtin_bit_cast(float, uint32_t(a.value)) : __builtin_bit_cast(double, a.value);
}

// A double has over twice a float's precision, so rounding a result twice gives what rounding once would.
template <class Number> uint64_t float_bits(Number number, unsigned width) {
  return width == 32 ? __builtin_bit_cast(uint32_t, float(number))
                     : __builtin_bit_cast(uint64_t, double(number));
}

inline double floor_of(double x) {
  if (!(x > -0x1p52 && x < 0x1p52) || x == 0)
    return x;
  double whole = double(int64_t(x));
  return whole > x ? whole - 1 : whole;
}

// Not yet masked to the width. `c` is the lowest bit for EXTRACT.
inline uint64_t evaluate(Op op, unsigned width, Sym a, Sym b, uint64_t c) {
  uint64_t x = a.value, y = b.value;
  switch (op) {
  case Op::ZEXT: return x;
  case Op::SEXT: return as_signed(a);
  case Op::EXTRACT: return x >> c;
  case Op::FCAST: return float_bits(as_double(a), width);
  case Op::SITOF: return float_bits(as_signed(a), width);
  case Op::UITOF: return float_bits(x, width);
  case Op::FTOSI: return __builtin_fabs(as_double(a)) < 0x1p63 ? int64_t(as_double(a)) : 0;
  case Op::FSQRT: return float_bits(__builtin_sqrt(as_double(a)), width);
  case Op::FFLOOR: return float_bits(floor_of(as_double(a)), width);
  case Op::CONCAT: return x << b.width | y;
  case Op::ADD: return x + y;
  case Op::SUB: return x - y;
  case Op::MUL: return x * y;
  case Op::UDIV: return y ? x / y : ~0ull;
  case Op::UREM: return y ? x % y : x;
  case Op::SDIV:
    return !y ? (as_signed(a) < 0 ? 1 : ~0ull) : as_signed(b) == -1 ? -x : as_signed(a) / as_signed(b);
  case Op::SREM: return !y ? x : as_signed(b) == -1 ? 0 : as_signed(a) % as_signed(b);
  case Op::AND: return x & y;
  case Op::OR: return x | y;
  case Op::XOR: return x ^ y;
  case Op::SHL: return y < width ? x << y : 0;
  case Op::LSHR: return y < width ? x >> y : 0;
  case Op::ASHR: return as_signed(a) >> (y < width ? y : 63);
  case Op::EQ: return x == y;
  case Op::NE: return x != y;
  case Op::ULT: return x < y;
  case Op::ULE: return x <= y;
  case Op::SLT: return as_signed(a) < as_signed(b);
  case Op::SLE: return as_signed(a) <= as_signed(b);
  case Op::FADD: return float_bits(as_double(a) + as_double(b), width);
  case Op::FSUB: return float_bits(as_double(a) - as_double(b), width);
  case Op::FMUL: return float_bits(as_double(a) * as_double(b), width);
  case Op::FDIV: return float_bits(as_double(a) / as_double(b), width);
  case Op::FEQ: return as_double(a) == as_double(b);
  case Op::FLT: return as_double(a) < as_double(b);
  case Op::FLE: return as_double(a) <= as_double(b);
  default: __builtin_trap();
  }
}

} // namespace symfleet
