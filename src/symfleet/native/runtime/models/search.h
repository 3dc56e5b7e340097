// Lengths, searches and tokens. The place that a search finds is one expression over the bytes it passed.
#pragma once
#include "compare.h"

namespace symfleet {

// How far past the real result a search is followed, so that the solver can also move the result on.
constexpr size_t LOOK_AHEAD = 32;

// The number of bytes to follow, for a search that really ended at `found`.
inline size_t span_to_follow(const char *text, size_t found, size_t limit) {
  size_t count = at_most(found + 1, limit);
  while (count < limit && count < found + LOOK_AHEAD && *marks_at(text + count - 1) && goes_on(text + count))
    count++;
  return has_labels(text, count) ? count : 0;
}

// stops(0) ? result(0) : stops(1) ? result(1) : ... : otherwise
// Of a long span only the start and the end are followed.
template <class Stops, class Result> Sym first_stop(size_t count, Sym otherwise, Stops stops, Result result) {
  for (size_t i = count; i--;) {
    if (i >= MAX_MODELLED_BYTES && i + 2 * LOOK_AHEAD < count)
      i = MAX_MODELLED_BYTES;
    if (Sym stop = stops(i); stop.label || stop.value)
      otherwise = choose(stop, result(i), otherwise);
  }
  return otherwise;
}

// A token that was copied out of the input has a terminator of the program's own, so no byte can make it
// longer. A variable of its own then says how many bytes the solver wants inserted or deleted at its end.
inline Sym stretched_length(Call &call, const char *text, size_t length) {
  int64_t last = length && !*marks_at(text + length) ? origin_of(text + length - 1) : -1;
  if (last < 0)
    return concrete(length, 64);
  uint32_t offset = MAX_INPUT_BYTES + last + 1;
  Sym stretch{0, append_node({uint8_t(Op::INPUT), 8, 0, HAS_BYTES, 0, offset, 0, 0}), 8};
  Sym stretched = resize(stretch, 64, true) + length;
  call.assume(stretched < length + 128);
  return stretched;
}

// The first index at which `stops` holds for the byte.
template <class Stops> size_t measured(Call &call, size_t real, const char *text, size_t limit, Stops stops) {
  return call.returns_built(real, [&] {
    size_t count = span_to_follow(text, real, limit);
    return first_stop(
        count, concrete(count, 64), [&](size_t i) { return stops(byte_at(text + i)); },
        [&](size_t i) { return i == real ? stretched_length(call, text, i) : concrete(i, 64); });
  });
}

inline Sym is_nul(Sym c) { return equal(c, 0); }

inline Sym is_among(Sym c, const char *set) {
  Sym any = truth(false);
  for (; *set; set++)
    any = any | equal(c, byte_at(set));
  return any;
}

// The first index at which `matches` holds, or null. A string also ends at its terminator.
template <class Matches>
char *found_first(Call &call, const void *real, const void *start, size_t limit, bool is_string,
                  Matches matches) {
  auto *text = static_cast<const char *>(start);
  return call.returns_built(static_cast<char *>(const_cast<void *>(real)), [&] {
    size_t end = real ? static_cast<const char *>(real) - text : is_string ? strlen(text) : limit;
    size_t count = span_to_follow(text, end, limit);
    // A symbolic byte may be looked for in a constant set.
    if (!count && limit && matches(0).label)
      count = is_string ? strlen(text) + 1 : limit;
    return first_stop(
        count, address_of(nullptr),
        [&](size_t i) { return is_string ? matches(i) | is_nul(byte_at(text + i)) : matches(i); },
        [&](size_t i) {
          return is_string ? choose(matches(i), address_of(text + i), address_of(nullptr))
                           : address_of(text + i);
        });
  });
}

inline char *found_byte(Call &call, const void *real, const void *text, int wanted, size_t limit,
                        bool is_string) {
  Sym byte = extract(call.take(1, wanted), 0, 8);
  return found_first(call, real, text, limit, is_string,
                     [&](size_t i) { return equal(byte_at(static_cast<const char *>(text) + i), byte); });
}

inline char *found_last(Call &call, const void *real, const void *start, int wanted, size_t size) {
  auto *last = static_cast<const char *>(start) + size - 1;
  Sym byte = extract(call.take(1, wanted), 0, 8);
  return call.returns_built(static_cast<char *>(const_cast<void *>(real)), [&] {
    return first_stop(
        at_most(size, MAX_MODELLED_BYTES), address_of(nullptr),
        [&](size_t i) { return equal(byte_at(last - i), byte); },
        [&](size_t i) { return address_of(last - i); });
  });
}

inline char *found_text(Call &call, const void *real, const void *start, size_t size, const void *needle,
                        size_t length, int how) {
  auto *text = static_cast<const char *>(start), *wanted = static_cast<const char *>(needle);
  if (!real && size && has_labels(text, 1))
    note_mismatch(call, text + size / 2, 0, wanted, length);
  return found_first(call, real, text, length && length <= size ? size - length + 1 : 0, false,
                     [&](size_t i) {
                       Sym same = truth(true);
                       for (size_t j = at_most(length, LOOK_AHEAD); j--;) {
                         Sym x = byte_at(text + i + j), y = byte_at(wanted + j);
                         same = (how & IGNORING_CASE ? equal(to_lower(x), to_lower(y)) : equal(x, y)) & same;
                       }
                       return same;
                     });
}

// The path through a tokeniser: a decision for each byte. The real function then overwrites the delimiter.
inline void follow_token(Call &call, char *text, const char *delimiters, bool skips_leading) {
  if (!text || !has_input)
    return;
  BackOff back_off(call.site);
  while (skips_leading && call.decide(is_among(byte_at(text), delimiters)))
    text++;
  while (!call.decide(is_nul(byte_at(text)), 1) && !call.decide(is_among(byte_at(text), delimiters), 2))
    text++;
  if (*text)
    clear_labels(text, 1);
}

inline char *next_token(Call &call, char *text, const char *delimiters, char **rest) {
  follow_token(call, text ? text : *rest, delimiters, true);
  return strtok_r(text, delimiters, rest);
}
inline char *rest_of_strtok;

MODEL(size_t, strlen, (const char *s), measured(call, strlen(s), s, SIZE_MAX, is_nul))
MODEL(size_t, strnlen, (const char *s, size_t n), measured(call, strnlen(s, n), s, n, is_nul))
MODEL(size_t, strspn, (const char *s, const char *set),
      measured(call, strspn(s, set), s, SIZE_MAX, [&](Sym c) { return !is_among(c, set); }))
MODEL(size_t, strcspn, (const char *s, const char *set),
      measured(call, strcspn(s, set), s, SIZE_MAX, [&](Sym c) { return is_nul(c) | is_among(c, set); }))
MODEL(char *, strchr, (const char *s, int c), found_byte(call, strchr(s, c), s, c, SIZE_MAX, true))
MODEL(char *, index, (const char *s, int c), found_byte(call, strchr(s, c), s, c, SIZE_MAX, true))
MODEL(void *, memchr, (const void *s, int c, size_t n), found_byte(call, memchr(s, c, n), s, c, n, false))
MODEL(void *, rawmemchr, (const void *s, int c), found_byte(call, rawmemchr(s, c), s, c, SIZE_MAX, false))
MODEL(char *, strchrnul, (const char *s, int c),
      found_first(call, strchrnul(s, c), s, SIZE_MAX, false,
                  [&](size_t i) { return equal(byte_at(s + i), c) | is_nul(byte_at(s + i)); }))
MODEL(char *, strpbrk, (const char *s, const char *set),
      found_first(call, strpbrk(s, set), s, SIZE_MAX, true,
                  [&](size_t i) { return is_among(byte_at(s + i), set); }))
MODEL(char *, strrchr, (const char *s, int c), found_last(call, strrchr(s, c), s, c, strlen(s) + 1))
MODEL(char *, rindex, (const char *s, int c), found_last(call, strrchr(s, c), s, c, strlen(s) + 1))
MODEL(void *, memrchr, (const void *s, int c, size_t n), found_last(call, memrchr(s, c, n), s, c, n))
MODEL(char *, strstr, (const char *s, const char *t),
      found_text(call, strstr(s, t), s, strlen(s), t, strlen(t), BLOCK))
MODEL(char *, strcasestr, (const char *s, const char *t),
      found_text(call, strcasestr(s, t), s, strlen(s), t, strlen(t), IGNORING_CASE))
MODEL(void *, memmem, (const void *s, size_t n, const void *t, size_t m),
      found_text(call, memmem(s, n, t, m), s, n, t, m, BLOCK))
MODEL(char *, strtok, (char *s, const char *set), next_token(call, s, set, &rest_of_strtok))
MODEL(char *, strtok_r, (char *s, const char *set, char **rest), next_token(call, s, set, rest))
MODEL(char *, strsep, (char **s, const char *set), follow_token(call, *s, set, false), strsep(s, set))

} // namespace symfleet
