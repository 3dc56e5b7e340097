// Arithmetic, comparisons and casts on one scalar, as steps. A scalar of over 64 bits is several words.
#pragma once
#include "recipe.h"
#include "llvm/IR/Instructions.h"

namespace symfleet {

using Words = ArrayRef<Term>;

inline unsigned width_of(Words words) { return 64 * (words.size() - 1) + words.back().width; }

// The `width` bits from bit `low` of a number that goes on with zeros or with its sign.
inline Terms window(Words number, unsigned low, unsigned width, bool is_signed = false) {
  Terms extended(number), result;
  Term top = number.back();
  if (low + width > width_of(number)) {
    extended.back() = resize(top, 64, is_signed);
    Term fill = is_signed ? resize(sign_of(top), 64, true) : top.recipe->literal(0, 64);
    extended.append((low + width) / 64 + 1, fill);
  }
  for (unsigned done = 0; done < width; done += 64)
    result.push_back(bits_of(extended, low + done, std::min(64u, width - done)));
  return result;
}

inline Terms choose(Term test, Words a, Words b) {
  Terms result;
  for (auto [x, y] : zip(a, b))
    result.push_back(choose(test, x, y));
  return result;
}

inline Terms add_words(Words a, Words b, bool subtract) {
  Terms result;
  Term carry;
  for (auto [x, y] : zip(a, b)) {
    Term plain = subtract ? x - y : x + y, sum = plain;
    if (carry.width)
      sum = binary(subtract ? Op::SUB : Op::ADD, plain, resize(carry, x.width));
    result.push_back(sum);
    if (result.size() < a.size())
      carry = subtract ? (x < y) | (plain < sum) : (plain < x) | (sum < plain);
  }
  return result;
}

// The upper word of the product of two 64-bit words.
inline Term product_high(Term a, Term b) {
  Term a0 = a & 0xffffffff, a1 = a >> 32, b0 = b & 0xffffffff, b1 = b >> 32;
  Term middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & 0xffffffff)) >> 32);
}

inline Terms multiply_words(Words a, Words b) {
  if (a.size() == 1)
    return {a[0] * b[0]};
  if (a.size() > 2)
    return {};
  unsigned top = a[1].width;
  return {a[0] * b[0],
          resize(product_high(a[0], b[0]), top) + a[1] * resize(b[0], top) + resize(a[0], top) * b[1]};
}

// A barrel shifter. With a concrete amount every choice folds away.
inline Terms shift_words(Op op, Words a, Term amount) {
  Terms result(a);
  unsigned width = width_of(a);
  for (unsigned bit = 0, by = 1; by < width; bit++, by *= 2) {
    Terms padded(divideCeil(by, 64), amount.recipe->literal(0, 64));
    unsigned padding = 64 * padded.size();
    padded.append(result);
    Terms moved =
        op == Op::SHL ? window(padded, padding - by, width) : window(result, by, width, op == Op::ASHR);
    result = choose(extract(amount, bit, 1), moved, result);
  }
  return result;
}

inline std::optional<Op> operator_of(unsigned opcode) {
  static const std::pair<unsigned, Op> table[] = {
      {Instruction::Add, Op::ADD},   {Instruction::Sub, Op::SUB},   {Instruction::Mul, Op::MUL},
      {Instruction::UDiv, Op::UDIV}, {Instruction::SDiv, Op::SDIV}, {Instruction::URem, Op::UREM},
      {Instruction::SRem, Op::SREM}, {Instruction::And, Op::AND},   {Instruction::Or, Op::OR},
      {Instruction::Xor, Op::XOR},   {Instruction::Shl, Op::SHL},   {Instruction::LShr, Op::LSHR},
      {Instruction::AShr, Op::ASHR}, {Instruction::FAdd, Op::FADD}, {Instruction::FSub, Op::FSUB},
      {Instruction::FMul, Op::FMUL}, {Instruction::FDiv, Op::FDIV},
  };
  for (auto [known, op] : table)
    if (known == opcode)
      return op;
  return std::nullopt;
}

// Empty if there is no model: wide division, and products of over 128 bits.
inline Terms arithmetic(Op op, Words a, Words b) {
  if (a.size() == 1 || op == Op::AND || op == Op::OR || op == Op::XOR) {
    Terms result;
    for (auto [x, y] : zip(a, b))
      result.push_back(binary(op, x, y));
    return result;
  }
  if (op == Op::ADD || op == Op::SUB)
    return add_words(a, b, op == Op::SUB);
  if (op == Op::SHL || op == Op::LSHR || op == Op::ASHR)
    return shift_words(op, a, b[0]);
  return op == Op::MUL ? multiply_words(a, b) : Terms();
}

inline Term compare_integers(CmpInst::Predicate predicate, Words a, Words b) {
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate))
    return compare_integers(CmpInst::getSwappedPredicate(predicate), b, a);
  Term x = a.back(), y = b.back();
  bool is_signed = CmpInst::isSigned(predicate);
  if (a.size() > 1) {
    auto below = is_signed ? ICmpInst::getUnsignedPredicate(predicate) : predicate;
    Term rest = compare_integers(below, a.drop_back(), b.drop_back());
    if (ICmpInst::isEquality(predicate))
      return predicate == CmpInst::ICMP_EQ ? (x == y) & rest : (x != y) | rest;
    return compare(is_signed ? Op::SLT : Op::ULT, x, y) | ((x == y) & rest);
  }
  if (ICmpInst::isEquality(predicate))
    return predicate == CmpInst::ICMP_EQ ? x == y : x != y;
  if (ICmpInst::isLT(predicate))
    return compare(is_signed ? Op::SLT : Op::ULT, x, y);
  return compare(is_signed ? Op::SLE : Op::ULE, x, y);
}

inline Term compare_floats(CmpInst::Predicate predicate, Term a, Term b) {
  switch (predicate) {
  case CmpInst::FCMP_FALSE: return a.recipe->literal(0, 1);
  case CmpInst::FCMP_OEQ: return compare(Op::FEQ, a, b);
  case CmpInst::FCMP_OLT: return compare(Op::FLT, a, b);
  case CmpInst::FCMP_OLE: return compare(Op::FLE, a, b);
  case CmpInst::FCMP_OGT: return compare(Op::FLT, b, a);
  case CmpInst::FCMP_OGE: return compare(Op::FLE, b, a);
  case CmpInst::FCMP_ONE: return compare(Op::FLT, a, b) | compare(Op::FLT, b, a);
  case CmpInst::FCMP_ORD: return compare(Op::FEQ, a, a) & compare(Op::FEQ, b, b);
  default: return ~compare_floats(CmpInst::getInversePredicate(predicate), a, b);
  }
}

inline uint64_t sign_bit(Term a) { return 1ull << (a.width - 1); }
inline Term negate_float(Term a) { return a ^ sign_bit(a); }

inline Terms cast_scalar(unsigned opcode, Words a, unsigned width) {
  bool narrow = a.size() == 1 && width <= 64;
  switch (opcode) {
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    if (narrow)
      return {resize(a[0], width, opcode == Instruction::SExt)};
    return window(a, 0, width, opcode == Instruction::SExt);
  }
  if (!narrow)
    return {};
  switch (opcode) {
  case Instruction::SIToFP: return {convert(Op::SITOF, a[0], width)};
  case Instruction::UIToFP: return {convert(Op::UITOF, a[0], width)};
  case Instruction::FPToSI:
  case Instruction::FPToUI: return {resize(convert(Op::FTOSI, a[0], 64), width)};
  default: return {convert(Op::FCAST, a[0], width)};
  }
}

} // namespace symfleet
