// Comparisons of blocks and strings. The result is one expression, so one query satisfies a whole magic
// value.
#pragma once
#include "model.h"
#include <strings.h>

namespace symfleet {

enum Compared { BLOCK = 0, STRING = 1, IGNORING_CASE = 2, ONLY_EQUALITY = 4 };

// all bytes equal ? 0 : the difference of the first pair that is not
inline Sym comparison(const char *a, const char *b, size_t limit, int how, int real) {
  size_t count = 0, wanted = at_most(limit, MAX_MODELLED_BYTES);
  bool symbolic = false, a_ended = false, b_ended = false;
  Sym order = concrete(0, 32);
  while (count < wanted && (!a_ended || goes_on(a + count)) && (!b_ended || goes_on(b + count))) {
    bool a_free = *marks_at(a + count), b_free = *marks_at(b + count);
    char x = a[count], y = b[count];
    count++;
    symbolic |= a_free || b_free;
    if (!a_free && !b_free && (how & IGNORING_CASE ? strncasecmp(&x, &y, 1) : x != y))
      break;
    if (how & STRING) {
      // Two symbolic strings that have both ended could go on together, but need not.
      if ((!x && !a_free) || (!y && !b_free) || ((a_ended || !x) && (b_ended || !y)))
        break;
      a_ended |= !x, b_ended |= !y;
    }
  }
  if (!symbolic)
    return concrete(real, 32);
  Sym same = truth(true);
  for (size_t i = count; i--;) {
    Sym x = byte_at(a + i), y = byte_at(b + i);
    if (how & IGNORING_CASE)
      x = to_lower(x), y = to_lower(y);
    Sym match = equal(x, y);
    same = match & same;
    if (how & ONLY_EQUALITY)
      continue;
    if (how & STRING && x.label && y.label)
      order = choose(equal(x, 0), concrete(0, 32), order);
    order = choose(match, order, resize(x, 32) - resize(y, 32));
  }
  return choose(same, concrete(0, 32), how & ONLY_EQUALITY ? concrete(real ? real : 1, 32) : order);
}

// The offset in the input that a byte was copied or converted from, or -1.
inline int64_t origin_of(const char *byte) {
  Sym value = byte_at(byte);
  for (unsigned step = 0; step < 8 && value.label && Op(node_of(value.label).op) >= Op::ZEXT; step++)
    value = first(value).label ? first(value) : second(value);
  return is(value, Op::INPUT) ? int64_t(node_of(value.label).b) : -1;
}

// No change of bytes in place makes a token equal to a text of another length. This tells the solver where
// the token lies in the input, so that it can put the text in its stead.
inline void note_mismatch(Call &call, const char *token, size_t size, const char *text, size_t length) {
  if (!length || length > sizeof(Mismatch::text) || has_labels(text, length) ||
      trace->counts.mismatches >= MAX_MISMATCHES)
    return;
  int64_t start = origin_of(token), last = size ? origin_of(token + size - 1) : start - 1;
  uint32_t place =
      start < 0 || last < start - 1 ? MAX_MISMATCHES : reserve(trace->counts.mismatches, 1, MAX_MISMATCHES);
  if (place == MAX_MISMATCHES)
    return;
  trace->mismatches[place] = {uint32_t(start), uint32_t(last + 1), call.site, uint32_t(length), {}};
  memcpy(trace->mismatches[place].text, text, length);
}

inline int compared(Call &call, int real, const void *a, const void *b, size_t limit, int how) {
  return call.returns_built(real, [&] {
    auto *token = static_cast<const char *>(*marks_at(a) ? a : b),
         *text = static_cast<const char *>(*marks_at(a) ? b : a);
    // The optimiser turns strcmp with a constant into a comparison of blocks that includes the terminator.
    if (real && *marks_at(token) && (how & STRING || !text[limit - 1]))
      note_mismatch(call, token, strnlen(token, limit), text, strnlen(text, limit));
    Sym result = comparison(static_cast<const char *>(a), static_cast<const char *>(b), limit, how, real);
    // Only the sign is specified, and some of glibc's versions do not return the difference.
    if (as_signed(result) != real)
      result = choose(equal(result, 0), result, concrete(real, 32));
    return result;
  });
}

MODEL(int, memcmp, (const void *a, const void *b, size_t n), compared(call, memcmp(a, b, n), a, b, n, BLOCK))
MODEL(int, bcmp, (const void *a, const void *b, size_t n),
      compared(call, bcmp(a, b, n), a, b, n, ONLY_EQUALITY))
MODEL(int, __memcmpeq, (const void *a, const void *b, size_t n),
      compared(call, bcmp(a, b, n), a, b, n, ONLY_EQUALITY))
MODEL(int, strcmp, (const char *a, const char *b), compared(call, strcmp(a, b), a, b, SIZE_MAX, STRING))
MODEL(int, strcoll, (const char *a, const char *b), compared(call, strcoll(a, b), a, b, SIZE_MAX, STRING))
MODEL(int, strncmp, (const char *a, const char *b, size_t n),
      compared(call, strncmp(a, b, n), a, b, n, STRING))
MODEL(int, strcasecmp, (const char *a, const char *b),
      compared(call, strcasecmp(a, b), a, b, SIZE_MAX, STRING | IGNORING_CASE))
MODEL(int, strncasecmp, (const char *a, const char *b, size_t n),
      compared(call, strncasecmp(a, b, n), a, b, n, STRING | IGNORING_CASE))

} // namespace symfleet
