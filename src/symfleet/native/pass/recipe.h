// Writes the steps of one segment. A Term is the result of a step, and its operators write further steps.
#pragma once
#include "steps.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"
#include <string>
#include <vector>

namespace symfleet {
using namespace llvm;

class Recipe;

struct Term {
  Recipe *recipe = nullptr;
  uint16_t index = 0;
  unsigned width = 0;
};
using Terms = SmallVector<Term, 2>;

class Recipe {
public:
  explicit Recipe(uint32_t site) { with_immediate(Action::BEGIN, 0, 0, site); }

  template <class Code> Term add(Code code, unsigned width, uint16_t a = 0, uint16_t b = 0, uint16_t c = 0) {
    steps.push_back({uint8_t(code), uint8_t(width), a, {{b, c}}});
    return {this, uint16_t(steps.size() - 1), width};
  }

  Term with_immediate(Action action, unsigned width, uint16_t a, uint32_t immediate) {
    return add(action, width, a, immediate & 0xffff, immediate >> 16);
  }

  // A step whose immediate is the offset of `data`, which is kept behind the steps.
  Term with_data(Action action, unsigned width, Term a, StringRef data) {
    data_users.push_back(steps.size());
    Term term = with_immediate(action, width, a.index, tail.size());
    tail += data;
    tail.resize(alignTo(tail.size() + 1, 8));
    return term;
  }

  Term literal(uint64_t value, unsigned width) {
    int64_t extended = SignExtend64(value, width);
    if (!isInt<32>(extended)) {
      Term high = literal(value >> 32, width - 32), low = literal(value, 32);
      return add(Op::CONCAT, width, high.index, low.index);
    }
    auto [known, fresh] = literals.try_emplace({extended, width});
    if (fresh)
      known->second = with_immediate(Action::LITERAL, width, 0, extended);
    return known->second;
  }

  void decide(EventKind kind, Term term, uint32_t site) {
    with_immediate(Action::DECIDE, unsigned(kind), term.index, site);
  }

  size_t size() const { return steps.size(); }

  std::string bytes() {
    steps[0].a = steps.size();
    for (size_t user : data_users)
      steps[user].imm += steps.size() * sizeof(Step);
    return std::string(reinterpret_cast<char *>(steps.data()), steps.size() * sizeof(Step)) + tail;
  }

private:
  std::vector<Step> steps;
  std::string tail;
  SmallVector<size_t> data_users;
  DenseMap<std::pair<int64_t, unsigned>, Term> literals;
};

inline Term like(Term a, uint64_t value) { return a.recipe->literal(value, a.width); }
inline Term convert(Op op, Term a, unsigned width) { return a.recipe->add(op, width, a.index); }
inline Term binary(Op op, Term a, Term b) { return a.recipe->add(op, a.width, a.index, b.index); }
inline Term compare(Op op, Term a, Term b) { return a.recipe->add(op, 1, a.index, b.index); }
inline Term choose(Term test, Term a, Term b) {
  return a.recipe->add(Op::ITE, a.width, test.index, a.index, b.index);
}
inline Term concat(Term high, Term low) {
  return low.recipe->add(Op::CONCAT, high.width + low.width, high.index, low.index);
}
inline Term extract(Term a, unsigned low, unsigned width) {
  return width == a.width ? a : a.recipe->add(Op::EXTRACT, width, a.index, low);
}
inline Term resize(Term a, unsigned width, bool is_signed = false) {
  return width <= a.width ? extract(a, 0, width) : convert(is_signed ? Op::SEXT : Op::ZEXT, a, width);
}
inline Term sign_of(Term a) { return extract(a, a.width - 1, 1); }

#define TERM_OPERATOR(symbol, make, op)                                                                      \
  inline Term operator symbol(Term a, Term b) { return make(Op::op, a, b); }                                 \
  inline Term operator symbol(Term a, uint64_t b) { return make(Op::op, a, like(a, b)); }
TERM_OPERATOR(+, binary, ADD)
TERM_OPERATOR(-, binary, SUB)
TERM_OPERATOR(*, binary, MUL)
TERM_OPERATOR(&, binary, AND)
TERM_OPERATOR(|, binary, OR)
TERM_OPERATOR(^, binary, XOR)
TERM_OPERATOR(<<, binary, SHL)
TERM_OPERATOR(>>, binary, LSHR)
TERM_OPERATOR(==, compare, EQ)
TERM_OPERATOR(!=, compare, NE)
TERM_OPERATOR(<, compare, ULT)
#undef TERM_OPERATOR
inline Term operator~(Term a) { return a ^ ~0ull; }

// `width` bits from bit `low` of lanes that are laid end to end, lowest first.
inline Term bits_of(ArrayRef<Term> lanes, unsigned low, unsigned width) {
  Term result;
  for (Term lane : lanes) {
    if (low >= lane.width) {
      low -= lane.width;
      continue;
    }
    Term part = extract(lane, low, std::min(lane.width - low, width - result.width));
    result = result.width ? concat(part, result) : part;
    low = 0;
    if (result.width == width)
      break;
  }
  return result;
}

} // namespace symfleet
