// The SSE and AVX intrinsics that clang does not turn into portable IR, and the usual idioms of inline
// assembly.
#pragma once
#include "intrinsics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

namespace symfleet {

// Most instructions work on each 128-bit half of a wider register by itself.
inline unsigned per_half(Words a) { return std::min<unsigned>(a.size(), 128 / a[0].width); }

inline Terms x86_sign_mask(Words a) {
  Terms signs;
  for (Term element : a)
    signs.push_back(sign_of(element));
  return {resize(bits_of(signs, 0, signs.size()), 32)};
}

inline Terms x86_shuffle_bytes(Words a, Words control) {
  Terms result;
  for (auto [i, pick] : enumerate(control)) {
    Terms choices(a.slice(i / per_half(a) * per_half(a), per_half(a)));
    for (unsigned bit = 0; choices.size() > 1; bit++) {
      Term upper = extract(pick, bit, 1);
      for (unsigned j = 0; j < choices.size() / 2; j++)
        choices[j] = choose(upper, choices[2 * j + 1], choices[2 * j]);
      choices.truncate(choices.size() / 2);
    }
    result.push_back(choose(sign_of(pick), like(pick, 0), choices[0]));
  }
  return result;
}

inline Terms x86_shift(Op op, Words a, Words count) {
  Term by = bits_of(count, 0, count.size() == 1 ? count[0].width : 64);
  by = resize(choose(by < 64, by, like(by, 64)), a[0].width);
  Terms result;
  for (Term element : a)
    result.push_back(binary(op, element, by));
  return result;
}

inline Terms x86_pack(bool is_signed, Words a, Words b) {
  unsigned width = a[0].width / 2, count = per_half(a);
  Term high = like(a[0], mask_of(width - is_signed)), low = is_signed ? ~high : like(high, 0);
  Terms result;
  for (unsigned at = 0; at < a.size(); at += count)
    for (Words source : {a, b})
      for (Term x : source.slice(at, count))
        result.push_back(
            resize(choose(compare(Op::SLT, x, low), low, choose(compare(Op::SLT, high, x), high, x)), width));
  return result;
}

// Sums `group` neighbouring results of `each`.
template <class Each> Terms x86_sums(Words a, Words b, unsigned group, Each each) {
  Terms result;
  for (unsigned i = 0; i < a.size(); i++) {
    Term part = each(a[i], b[i]);
    if (i % group)
      result.back() = result.back() + part;
    else
      result.push_back(part);
  }
  return result;
}

inline Term x86_crc32(Term crc, Term data) {
  constexpr uint64_t CASTAGNOLI = 0x82f63b78;
  Term state = resize(crc, 64) ^ resize(data, 64);
  for (unsigned bit = 0; bit < data.width; bit++)
    state = (state >> 1) ^ (resize(extract(state, 0, 1), 64, true) & CASTAGNOLI);
  return resize(state, crc.width);
}

// `name` is such as "llvm.x86.sse2.pmovmskb.128". Empty if there is no model.
inline Terms x86_intrinsic(StringRef name, ArrayRef<Words> operands) {
  auto [family, rest] = name.drop_front(strlen("llvm.x86.")).split('.');
  if (!family.starts_with("sse") && family != "ssse3" && family != "avx" && family != "avx2")
    return {};
  Words a = operands[0], b = operands[operands.size() > 1];
  StringRef stem = rest.split('.').first;
  if (stem == "pmovmskb" || stem == "movmsk")
    return x86_sign_mask(a);
  if (rest.starts_with("pshuf.b"))
    return x86_shuffle_bytes(a, b);
  for (auto [shift, op] : {std::pair{"psll", Op::SHL}, {"psrl", Op::LSHR}, {"psra", Op::ASHR}})
    if (stem.rtrim('i') == shift)
      return x86_shift(op, a, b);
  if (stem.starts_with("packss") || stem.starts_with("packus"))
    return x86_pack(stem.starts_with("packss"), a, b);
  if (stem == "psad")
    return x86_sums(a, b, 8, [](Term x, Term y) { return resize(choose(x < y, y - x, x - y), 64); });
  if (rest.starts_with("pmadd.wd"))
    return x86_sums(a, b, 2, [](Term x, Term y) { return resize(x, 32, true) * resize(y, 32, true); });
  if (stem == "pmulh" || stem == "pmulhu")
    return x86_sums(a, b, 1, [is_signed = stem == "pmulh"](Term x, Term y) {
      return extract(resize(x, 32, is_signed) * resize(y, 32, is_signed), 16, 16);
    });
  if (stem == "pavg")
    return x86_sums(a, b, 1,
                    [](Term x, Term y) { return extract(resize(x, 32) + resize(y, 32) + 1, 1, x.width); });
  if (stem == "ptestz" || stem == "ptestc") {
    Terms common = x86_sums(a, b, a.size(), [plain = stem == "ptestz"](Term x, Term y) {
      return resize(((plain ? x : ~x) & y) != 0, 32);
    });
    return {resize(common[0] == 0, 32)};
  }
  if (stem == "pblendvb" || stem.starts_with("blendv")) {
    Terms result;
    for (auto [x, y, pick] : zip(a, b, operands[2]))
      result.push_back(choose(sign_of(pick), y, x));
    return result;
  }
  if (stem == "crc32")
    return {x86_crc32(a[0], b[0])};
  return {};
}

// One instruction on registers, with one output: a barrier, a move, a byte swap, a rotation or plain
// arithmetic. `inputs` are the call's arguments. The runtime compares the result with the real one, so a
// wrong guess costs only the label.
inline Terms x86_assembly(const InlineAsm &assembly, ArrayRef<Words> inputs, unsigned width) {
  Term destination;
  unsigned argument = 0;
  for (const InlineAsm::ConstraintInfo &constraint : assembly.ParseConstraints()) {
    if (constraint.isIndirect)
      return {};
    if (constraint.Type != InlineAsm::isInput)
      continue;
    if (inputs[argument].size() != 1)
      return {};
    if (is_contained(constraint.Codes, "0"))
      destination = resize(inputs[argument][0], width);
    argument++;
  }
  SmallVector<StringRef> words;
  SplitString(assembly.getAsmString(), words, " \t\n,;");
  if (words.size() > 3)
    return {};
  auto is = [&](StringRef stem) {
    StringRef rest = words[0];
    return rest.consume_front(stem) &&
           (rest.empty() || (rest.size() == 1 && StringRef("bwlq").contains(rest)));
  };
  Term source;
  if (words.size() == 3) {
    uint64_t number;
    StringRef operand = words[1];
    if (operand.consume_front("$$") && !operand.getAsInteger(0, number))
      source = inputs[0][0].recipe->literal(number, width);
    else if (!operand.ltrim("${").consumeInteger(10, number) && number >= 1 && number <= inputs.size())
      source = resize(inputs[number - 1][0], width);
    if (source.width && is("mov"))
      return {source};
  }
  if (!destination.width)
    return {};
  if (words.empty())
    return {destination};
  if (width % 16 == 0 && (is("bswap") || (is("xchg") && width == 16)))
    return reverse_units(destination, 8);
  if (is("not"))
    return {~destination};
  if (is("neg"))
    return {like(destination, 0) - destination};
  if (!source.width)
    return {};
  if (is("rol") || is("ror"))
    return {funnel_shift(is("rol"), destination, destination, source)};
  for (auto [stem, op] : {std::pair{"add", Op::ADD},
                          {"sub", Op::SUB},
                          {"imul", Op::MUL},
                          {"and", Op::AND},
                          {"or", Op::OR},
                          {"xor", Op::XOR},
                          {"shl", Op::SHL},
                          {"shr", Op::LSHR},
                          {"sar", Op::ASHR}})
    if (is(stem))
      return {binary(op, destination, source)};
  return {};
}

} // namespace symfleet
