// Character classes, case, and numbers in text.
#pragma once
#include "../tables.h"
#include "memory.h"
#include <ctype.h>
#include <wchar.h>

namespace symfleet {

// An entry of one of the locale's tables, which <ctype.h> would have read inline.
template <class Entry> Sym table_entry(Call &call, const Entry *table, int c) {
  Sym index = resize(call.take(0, c), 64, true);
  if (!index.label || c < -128 || c > 255)
    return concrete(0, 32);
  return resize(
      load(index * sizeof(Entry) + uint64_t(table), concrete(table[c], 8 * sizeof(Entry)), false, call.site),
      32);
}

#define CHARACTER_CLASS(name)                                                                                \
  MODEL(int, is##name, (int c), call.returns(is##name(c), table_entry(call, *__ctype_b_loc(), c) & _IS##name))
CHARACTER_CLASS(alnum)
CHARACTER_CLASS(alpha)
CHARACTER_CLASS(blank)
CHARACTER_CLASS(cntrl)
CHARACTER_CLASS(digit)
CHARACTER_CLASS(graph)
CHARACTER_CLASS(lower)
CHARACTER_CLASS(print)
CHARACTER_CLASS(punct)
CHARACTER_CLASS(space)
CHARACTER_CLASS(upper)
CHARACTER_CLASS(xdigit)
MODEL(int, tolower, (int c), call.returns(tolower(c), table_entry(call, *__ctype_tolower_loc(), c)))
MODEL(int, toupper, (int c), call.returns(toupper(c), table_entry(call, *__ctype_toupper_loc(), c)))

// Only ASCII keeps its label through a conversion to wide characters.
inline size_t widened(Call &call, size_t real, wchar_t *wide, const char *text, size_t size) {
  if (has_input && text && size && wide)
    write_labels(wide, call.decide(byte_at(text) < 0x80) && real <= 1 ? resize(byte_at(text), 32)
                                                                      : concrete(0, 32));
  return real;
}
MODEL(size_t, mbrtowc, (wchar_t * wide, const char *s, size_t n, mbstate_t *state),
      widened(call, mbrtowc(wide, s, n, state), wide, s, n))

// Reads text as the C library does. Each byte's class is a decision, and the number is an expression.
class Scanner {
public:
  Scanner(Call &call, const char *text) : call(call), at(text) {}
  Call &call;
  const char *at;
  size_t room = SIZE_MAX;

  Sym peek() { return room ? byte_at(at) : concrete(0, 8); }

  bool skip_if(Sym test, unsigned which) {
    if (!call.decide(test, which))
      return false;
    at++, room--;
    return true;
  }

  void skip_space() {
    while (skip_if(is_space(peek()), 0)) {
    }
  }

  Sym integer(unsigned base) {
    bool negative = sign();
    if ((base == 0 || base == 16) && skip_if(equal(peek(), '0'), 3))
      base = skip_if(equal(peek() | 0x20, 'x'), 4) ? 16 : base ? base : 8;
    Sym value = digits(concrete(0, 64), base ? base : 10);
    return negative ? concrete(0, 64) - value : value;
  }

  // Exact while the digits fit 53 bits and the power of ten is small, which covers what people write.
  Sym real_number(unsigned width) {
    bool negative = sign();
    Sym mantissa = digits(concrete(0, 64), 10);
    int64_t exponent = 0;
    if (skip_if(equal(peek(), '.'), 5)) {
      const char *point = at;
      mantissa = digits(mantissa, 10);
      exponent = point - at;
    }
    if (skip_if(equal(peek() | 0x20, 'e'), 6)) {
      Sym written = integer(10);
      pin(written, call.site);
      exponent += as_signed(written) % 1000;
    }
    double scale = 1;
    for (int64_t i = exponent < 0 ? -exponent : exponent; i; i--)
      scale *= 10;
    Sym value = binary(exponent < 0 ? Op::FDIV : Op::FMUL, 64, convert(Op::UITOF, mantissa, 64),
                       concrete(float_bits(negative ? -scale : scale, 64), 64));
    return width == 64 ? value : convert(Op::FCAST, value, width);
  }

private:
  bool sign() { return skip_if(equal(peek(), '-'), 1) || (skip_if(equal(peek(), '+'), 2), false); }

  Sym digits(Sym value, unsigned base) {
    for (;;) {
      Sym c = peek(), digit = c - '0', valid = digit < at_most(base, 10);
      if (base > 10) {
        Sym letter = (c | 0x20) - 'a';
        digit = choose(valid, digit, letter + 10);
        valid = valid | (letter < base - 10);
      }
      if (!skip_if(valid, 7))
        return value;
      // The mask changes nothing, but shows the solver that digits do not overlap.
      value = value * base + resize(digit & mask_of(32 - __builtin_clz((base - 1) | 1)), 64);
    }
  }
};

template <class T> T parsed(Call &call, T real, const char *text, char **end, int base) {
  return call.returns_built(cleared(real, end, sizeof *end), [&] {
    Scanner scanner(call, text);
    scanner.skip_space();
    if constexpr (__is_floating_point(T))
      return scanner.real_number(8 * sizeof(T));
    return base >= 0 && base <= 36 ? scanner.integer(base) : concrete(0, 64);
  });
}

// On this platform all of these have one type, and differ only in being signed or not.
#define INTEGER_PARSER(name)                                                                                 \
  OPTIONAL(long, name, (const char *, char **, int))                                                         \
  MODEL(long, name, (const char *s, char **end, int base),                                                   \
        parsed(call, real_##name(s, end, base), s, end, base))
#define INTEGER_PARSERS(name) INTEGER_PARSER(name) INTEGER_PARSER(__isoc23_##name)
INTEGER_PARSERS(strtol)
INTEGER_PARSERS(strtoll)
INTEGER_PARSERS(strtoimax)
INTEGER_PARSERS(strtoul)
INTEGER_PARSERS(strtoull)
INTEGER_PARSERS(strtoumax)
MODEL(int, atoi, (const char *s), parsed(call, atoi(s), s, nullptr, 10))
MODEL(long, atol, (const char *s), parsed(call, atol(s), s, nullptr, 10))
MODEL(long long, atoll, (const char *s), parsed(call, atoll(s), s, nullptr, 10))
MODEL(double, atof, (const char *s), parsed(call, atof(s), s, nullptr, 10))
MODEL(double, strtod, (const char *s, char **end), parsed(call, strtod(s, end), s, end, 10))
MODEL(float, strtof, (const char *s, char **end), parsed(call, strtof(s, end), s, end, 10))

// How libstdc++'s streams finish reading a float or a double. Both are void(text, result, state, locale).
#define STREAM_PARSER(type, name)                                                                            \
  OPTIONAL(void, name, (const char *, type *, void *, void *))                                               \
  MODEL(void, name, (const char *s, type *to, void *state, void *locale), real_##name(s, to, state, locale), \
        has_input ? write_labels(to, Scanner(call, s).real_number(8 * sizeof(type))) : void())
STREAM_PARSER(float, _ZSt14__convert_to_vIfEvPKcRT_RSt12_Ios_IostateRKP15__locale_struct)
STREAM_PARSER(double, _ZSt14__convert_to_vIdEvPKcRT_RSt12_Ios_IostateRKP15__locale_struct)

// The program may not link libm, so this is the one model that does the work itself.
template <class T> T square_root(Call &call, T x) {
  if (x < 0)
    errno = EDOM;
  Sym operand = sizeof(T) == 4 ? call.take(0, uint32_t(float_bits(x, 32))) : call.take(0, float_bits(x, 64));
  return call.returns(T(__builtin_sqrt(x)), convert(Op::FSQRT, operand, operand.width));
}
MODEL(double, sqrt, (double x), square_root(call, x))
MODEL(float, sqrtf, (float x), square_root(call, x))

} // namespace symfleet
