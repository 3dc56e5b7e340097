// LLVM's portable intrinsics, as steps on the solver's few operators.
#pragma once
#include "arithmetic.h"
#include "llvm/IR/IntrinsicInst.h"

namespace symfleet {

inline Terms reverse_units(Words a, unsigned unit) {
  Terms units;
  unsigned width = width_of(a);
  for (unsigned low = width; low; low -= unit)
    units.push_back(bits_of(a, low - unit, unit));
  Terms result;
  for (unsigned low = 0; low < width; low += 64)
    result.push_back(bits_of(units, low, std::min(64u, width - low)));
  return result;
}

inline Term count_ones(Term a) {
  Term x = resize(a, 64);
  for (auto [by, mask] : {std::pair<uint64_t, uint64_t>{1, 0x5555555555555555},
                          {2, 0x3333333333333333},
                          {4, 0x0f0f0f0f0f0f0f0f},
                          {8, 0x00ff00ff00ff00ff},
                          {16, 0x0000ffff0000ffff},
                          {32, 0xffffffff}})
    if (by < a.width)
      x = (x & mask) + ((x >> by) & mask);
  return resize(x, a.width);
}

inline Term count_leading_zeros(Term a) {
  for (unsigned by = 1; by < a.width; by *= 2)
    a = a | (a >> by);
  return count_ones(~a);
}

inline Term funnel_shift(bool left, Term high, Term low, Term amount) {
  Term by = binary(Op::UREM, amount, like(amount, amount.width)), rest = like(by, by.width) - by;
  return left ? (high << by) | (low >> rest) : (high << rest) | (low >> by);
}

inline Term overflows(Op op, bool is_signed, Term a, Term b, Term result) {
  if (op == Op::ADD)
    return is_signed ? sign_of((result ^ a) & (result ^ b)) : result < a;
  if (op == Op::SUB)
    return is_signed ? sign_of((a ^ b) & (result ^ a)) : a < b;
  unsigned twice = 2 * a.width;
  Terms product = multiply_words(window(a, 0, twice, is_signed), window(b, 0, twice, is_signed));
  return compare_integers(CmpInst::ICMP_NE, product, window(result, 0, twice, is_signed));
}

inline Term saturate(Op op, bool is_signed, Term a, Term b) {
  Term result = binary(op, a, b);
  Term limit = is_signed ? choose(sign_of(a), like(a, sign_bit(a)), like(a, sign_bit(a) - 1))
                         : like(a, op == Op::ADD ? ~0ull : 0);
  return choose(overflows(op, is_signed, a, b, result), limit, result);
}

inline Term absolute(Term a) { return choose(sign_of(a), like(a, 0) - a, a); }
inline Term float_floor(Term a) { return convert(Op::FFLOOR, a, a.width); }
inline Term float_ceiling(Term a) { return negate_float(float_floor(negate_float(a))); }

// An intrinsic that works on each element by itself. Empty if there is no model.
inline Terms elementwise_intrinsic(Intrinsic::ID id, ArrayRef<Words> operands) {
  using namespace Intrinsic;
  Words x = operands[0], y = operands[operands.size() > 1];
  switch (id) {
  case expect:
  case expect_with_probability:
  case launder_invariant_group:
  case strip_invariant_group:
  case ssa_copy:
  case annotation:
  case ptr_annotation: return Terms(x);
  case bswap: return reverse_units(x, 8);
  case bitreverse: return reverse_units(x, 1);
  case smin:
  case smax:
  case umin:
  case umax: return choose(compare_integers(MinMaxIntrinsic::getPredicate(id), x, y), x, y);
  }
  if (x.size() > 1)
    return {};
  Term a = x[0], b = y[0];
  switch (id) {
  case Intrinsic::abs: return {absolute(a)};
  case ctpop: return {count_ones(a)};
  case ctlz: return {count_leading_zeros(a)};
  case cttz: return {count_ones(~a & (a - 1))};
  case fshl:
  case fshr: return {funnel_shift(id == fshl, a, b, operands[2][0])};
  case uadd_sat:
  case sadd_sat: return {saturate(Op::ADD, id == sadd_sat, a, b)};
  case usub_sat:
  case ssub_sat: return {saturate(Op::SUB, id == ssub_sat, a, b)};
  case ptrmask: return {a & b};
  case Intrinsic::fabs: return {a & (sign_bit(a) - 1)};
  case Intrinsic::copysign: return {(a & (sign_bit(a) - 1)) | (b & sign_bit(a))};
  case Intrinsic::sqrt: return {convert(Op::FSQRT, a, a.width)};
  case Intrinsic::floor: return {float_floor(a)};
  case Intrinsic::ceil: return {float_ceiling(a)};
  case Intrinsic::trunc: return {choose(sign_of(a), float_ceiling(a), float_floor(a))};
  case fmuladd: return {binary(Op::FADD, binary(Op::FMUL, a, b), operands[2][0])};
  case Intrinsic::minnum: return {choose(compare(Op::FLT, b, a) | ~compare(Op::FEQ, a, a), b, a)};
  case Intrinsic::maxnum: return {choose(compare(Op::FLT, a, b) | ~compare(Op::FEQ, a, a), b, a)};
  default: return {};
  }
}

// llvm.vector.reduce.*, on elements of one word.
inline Terms reduction(Intrinsic::ID id, Words elements) {
  using namespace Intrinsic;
  Term total = elements[0];
  for (Term next : elements.drop_front()) {
    auto keep = [&](CmpInst::Predicate wins) {
      return choose(compare_integers(wins, total, next), total, next);
    };
    switch (id) {
    case vector_reduce_add: total = total + next; break;
    case vector_reduce_mul: total = total * next; break;
    case vector_reduce_and: total = total & next; break;
    case vector_reduce_or: total = total | next; break;
    case vector_reduce_xor: total = total ^ next; break;
    case vector_reduce_smin: total = keep(CmpInst::ICMP_SLT); break;
    case vector_reduce_smax: total = keep(CmpInst::ICMP_SGT); break;
    case vector_reduce_umin: total = keep(CmpInst::ICMP_ULT); break;
    case vector_reduce_umax: total = keep(CmpInst::ICMP_UGT); break;
    default: return {};
    }
  }
  return {total};
}

// llvm.*.with.overflow: the results, then the flags.
inline Terms with_overflow(WithOverflowInst &call, Words a, Words b) {
  Op op = *operator_of(call.getBinaryOp());
  Terms results, flags;
  for (auto [x, y] : zip(a, b)) {
    results.push_back(binary(op, x, y));
    flags.push_back(overflows(op, call.isSigned(), x, y, results.back()));
  }
  results.append(flags);
  return results;
}

} // namespace symfleet
