// Builds expressions, folding what would only make them longer.
#pragma once
#include "trace.h"

namespace symfleet {

// The value is `value` whatever happens; the label is 0 if no node may be made.
inline Sym make(Op op, unsigned width, uint64_t value, const Sym *operands, unsigned count, uint32_t b = 0,
                uint32_t c = 0) {
  Sym result = concrete(value, width);
  if (activity.backed_off)
    return result;
  uint32_t labels[3] = {0, b, c};
  uint8_t depth = 0, flags = 0;
  for (unsigned i = 0; i < count; i++) {
    const Sym &operand = operands[i];
    labels[i] = operand.label
                    ? operand.label
                    : append_node({uint8_t(Op::CONST), operand.width, 0, 0, 0, 0, 0, operand.value});
    if (!labels[i])
      return result;
    Node &node = node_of(labels[i]);
    depth = node.depth > depth ? node.depth : depth;
    flags |= node.flags & HAS_BYTES;
  }
  depth += depth < 255;
  result.label =
      append_node({uint8_t(op), uint8_t(width), depth, flags, labels[0], labels[1], labels[2], result.value});
  return result;
}

inline bool is(Sym a, Op op) { return a.label && Op(node_of(a.label).op) == op; }
inline Sym first(Sym a) { return symbol(node_of(a.label).a); }
inline Sym second(Sym a) { return symbol(node_of(a.label).b); }
inline bool has_constant(Sym a, Op op) { return is(a, op) && !second(a).label; }
inline Sym like(Sym a, uint64_t value) { return concrete(value, a.width); }

inline Sym convert(Op op, Sym a, unsigned width) {
  uint64_t value = evaluate(op, width, a, a, 0);
  if (!a.label)
    return concrete(value, width);
  if ((op == Op::ZEXT || op == Op::SEXT) && (is(a, op) || is(a, Op::ZEXT)))
    return convert(Op(node_of(a.label).op), first(a), width);
  return make(op, width, value, &a, 1);
}

inline Sym extract(Sym a, unsigned low, unsigned width) {
  if (!a.label || width == a.width)
    return {a.value >> low & mask_of(width), a.label, uint8_t(width)};
  if (is(a, Op::EXTRACT))
    return extract(first(a), low + node_of(a.label).b, width);
  if (is(a, Op::CONCAT) && low >= second(a).width)
    return extract(first(a), low - second(a).width, width);
  if (is(a, Op::CONCAT) && low + width <= second(a).width)
    return extract(second(a), low, width);
  if (is(a, Op::ZEXT) || is(a, Op::SEXT)) {
    if (low + width <= first(a).width)
      return extract(first(a), low, width);
    if (low == 0)
      return convert(Op(node_of(a.label).op), first(a), width);
    if (is(a, Op::ZEXT) && low >= first(a).width)
      return concrete(0, width);
  }
  return make(Op::EXTRACT, width, a.value >> low, &a, 1, low);
}

inline Sym resize(Sym a, unsigned width, bool is_signed = false) {
  return width <= a.width ? extract(a, 0, width) : convert(is_signed ? Op::SEXT : Op::ZEXT, a, width);
}

inline Sym binary(Op op, unsigned width, Sym a, Sym b) {
  uint64_t value = evaluate(op, width, a, b, 0);
  if (!(a.label | b.label) || activity.backed_off)
    return concrete(value, width);
  bool bitwise = op == Op::AND || op == Op::OR || op == Op::XOR;
  if (!a.label && (bitwise || op == Op::ADD || op == Op::MUL || op == Op::EQ || op == Op::NE))
    return binary(op, width, b, a);
  if (op == Op::CONCAT && !a.label && !a.value)
    return convert(Op::ZEXT, b, width);
  if (a.label == b.label && (op == Op::SUB || op == Op::XOR || (op >= Op::EQ && op <= Op::SLE)))
    return concrete(value, width);
  if (!b.label) {
    bool zero = b.value == 0, ones = b.value == mask_of(b.width);
    if (op == Op::SUB)
      return binary(Op::ADD, width, a, like(b, -b.value));
    if ((zero && (op == Op::AND || op == Op::MUL)) || (ones && op == Op::OR))
      return b;
    if ((zero && (op == Op::ADD || (op >= Op::OR && op <= Op::ASHR))) || (ones && op == Op::AND) ||
        (b.value == 1 && op == Op::MUL))
      return a;
    if ((op == Op::ADD || bitwise) && has_constant(a, op))
      return binary(op, width, first(a), binary(op, width, second(a), b));
  } else if (width == 64 && (op == Op::ADD || op == Op::SUB)) {
    // Constants move outwards, so that the addresses in a difference of pointers cancel.
    if (has_constant(a, Op::ADD))
      return binary(Op::ADD, width, binary(op, width, first(a), b), second(a));
    if (has_constant(b, Op::ADD))
      return binary(op, width, binary(op, width, a, first(b)), second(b));
    if (op == Op::SUB && is(a, Op::ADD) && first(a).label == b.label)
      return second(a);
  }
  Sym operands[] = {a, b};
  return make(op, width, value, operands, 2);
}

inline Sym choose(Sym test, Sym a, Sym b) {
  if (!test.label || (a.label == b.label && a.value == b.value))
    return test.value ? a : b;
  Sym operands[] = {test, a, b};
  return make(Op::ITE, a.width, test.value ? a.value : b.value, operands, 3);
}

inline Sym concat(Sym high, Sym low) { return binary(Op::CONCAT, high.width + low.width, high, low); }

#define SYM_OPERATOR(symbol, op, result_width)                                                               \
  inline Sym operator symbol(Sym a, Sym b) { return binary(Op::op, result_width, a, b); }                    \
  inline Sym operator symbol(Sym a, uint64_t b) { return a symbol like(a, b); }
SYM_OPERATOR(+, ADD, a.width)
SYM_OPERATOR(-, SUB, a.width)
SYM_OPERATOR(*, MUL, a.width)
SYM_OPERATOR(&, AND, a.width)
SYM_OPERATOR(|, OR, a.width)
SYM_OPERATOR(<, ULT, 1)
#undef SYM_OPERATOR
inline Sym equal(Sym a, Sym b) { return binary(Op::EQ, 1, a, b); }
inline Sym equal(Sym a, uint64_t b) { return equal(a, like(a, b)); }
inline Sym operator!(Sym test) { return binary(Op::XOR, 1, test, concrete(1, 1)); }
inline Sym truth(bool value) { return concrete(value, 1); }

// An expression deeper than this is a hash, as a rule. Pinning it would tie up every byte that went into it,
// although the program goes the same way whichever bucket it gets.
constexpr unsigned MAX_PINNED_DEPTH = 16;

// What varies in an address: all but its constant part.
inline Sym offset_of(Sym address) { return has_constant(address, Op::ADD) ? first(address) : address; }

// Says that the path holds only while `used` keeps its value.
inline void pin(Sym used, uint32_t site) {
  used = offset_of(used);
  if (!used.label || node_of(used.label).flags & DECIDED || node_of(used.label).depth > MAX_PINNED_DEPTH)
    return;
  record(EventKind::PIN, equal(used, used.value), site);
  node_of(used.label).flags |= DECIDED;
}

// Where and how much a program writes follows the input's length almost always, and harmlessly.
inline void pin_unless_length(Sym used, uint32_t site) {
  if (used.label && node_of(used.label).flags & HAS_BYTES)
    pin(used, site);
}

} // namespace symfleet
