// The scanf family. The real function runs first; then the text is scanned again, to label what it stored.
#pragma once
#include "numbers.h"
#include "stdio.h"

namespace symfleet {

// One directive of a format, such as %*3hhd or %[^,].
struct Conversion {
  bool stores = true, allocates = false;
  size_t width = 0, size = sizeof(int);
  char kind;
  const char *set = nullptr, *set_end = nullptr;

  // `format` is just after the %, and is left after the directive.
  explicit Conversion(const char *&format) {
    if (*format == '*')
      stores = false, format++;
    for (; *format >= '0' && *format <= '9'; format++)
      width = 10 * width + (*format - '0');
    for (; *format && strchr("hlLqjztm", *format); format++) {
      allocates |= *format == 'm';
      size = *format == 'h' ? size / 2 : *format == 'm' ? size : *format == 'L' ? 16 : 8;
    }
    if ((kind = *format))
      format++;
    if (kind == '[') {
      set = format;
      format += *format == '^';
      set_end = *format ? strchrnul(format + 1, ']') : format;
      format = set_end + (*set_end != 0);
    }
  }

  Sym accepts(Sym c) const {
    if (kind != '[')
      return kind == 'c' ? truth(true) : !is_space(c);
    Sym member = truth(false);
    for (const char *at = set + (*set == '^'); at < set_end; at++) {
      bool range = at + 2 < set_end && at[1] == '-';
      member = member | in_range(c, at[0], at[range ? 2 : 0]);
      at += 2 * range;
    }
    return *set == '^' ? !member : member;
  }
};

// `stored` is the real function's result, and `end` is where the text ends.
inline void follow_format(Call &call, const char *text, const char *end, const char *format, va_list places,
                          int stored) {
  BackOff back_off(call.site);
  Scanner scanner(call, text);
  while (*format) {
    scanner.room = end - scanner.at;
    char literal = *format++;
    if (isspace(literal)) {
      scanner.skip_space();
      continue;
    }
    if (literal != '%' || (*format == '%' && format++)) {
      if (!scanner.skip_if(equal(scanner.peek(), literal), 8))
        return;
      continue;
    }
    Conversion conversion(format);
    char kind = conversion.kind;
    if (kind != 'c' && kind != '[' && kind != 'n')
      scanner.skip_space();
    if (conversion.width || kind == 'c')
      scanner.room = at_most(scanner.room, conversion.width ? conversion.width : 1);
    const char *start = scanner.at;
    Sym number = concrete(0, 64);
    bool is_text = kind == 'c' || kind == 's' || kind == '[';
    if (is_text)
      while (scanner.room && scanner.skip_if(conversion.accepts(scanner.peek()), 9)) {
      }
    else if (kind && strchr("diuoxXp", kind))
      number = scanner.integer(kind == 'i' ? 0 : kind == 'o' ? 8 : kind == 'd' || kind == 'u' ? 10 : 16);
    else if (kind && strchr("aefgAEFG", kind))
      number = scanner.real_number(conversion.size == 4 ? 32 : 64);
    else if (kind != 'n')
      return;
    if (!conversion.stores)
      continue;
    if (kind != 'n' && stored-- <= 0)
      return;
    char *place = va_arg(places, char *);
    if (!is_text) {
      write_labels(place, resize(number, 8 * at_most(conversion.size, 8)));
      continue;
    }
    if (conversion.allocates)
      place = *reinterpret_cast<char **>(place);
    copy_labels(place, start, scanner.at - start);
    clear_labels(place + (scanner.at - start), kind != 'c');
  }
}

template <class Source> using Scan = int (*)(Source, const char *, va_list);

template <class Source, class Follow>
int scan(Scan<Source> real, Source source, const char *format, va_list places, Follow follow) {
  va_list again;
  va_copy(again, places);
  int stored = real(source, format, places);
  follow(again, stored);
  va_end(again);
  return stored;
}

inline int scan_string(Call &call, Scan<const char *> real, const char *text, const char *format,
                       va_list places) {
  return scan(real, text, format, places, [&](va_list again, int stored) {
    if (has_input)
      follow_format(call, text, text + strlen(text), format, again, stored);
  });
}

inline int scan_stream(Call &call, Scan<FILE *> real, FILE *file, const char *format, va_list places) {
  Stream stream(file);
  return scan(real, file, format, places, [&](va_list again, int stored) {
    KeepErrno keep;
    // The byte that ended the scan was pushed back.
    size_t size = stream.consumed() + 1;
    auto *text = stream.from_input ? static_cast<char *>(malloc(size)) : nullptr;
    ssize_t got = text ? pread(fileno(file), text, size, stream.start) : -1;
    if (got >= 0) {
      label_input(text, stream.start, got);
      call.decide(input_length() < stream.start + size, 10);
      follow_format(call, text, text + got, format, again, stored);
      clear_labels(text, got);
    }
    free(text);
  });
}

#define SCAN_MODELS(standard)                                                                                \
  OPTIONAL(int, standard##vsscanf, (const char *, const char *, va_list))                                    \
  OPTIONAL(int, standard##vfscanf, (FILE *, const char *, va_list))                                          \
  VARIADIC_MODEL(standard##sscanf, (const char *s, const char *format, ...),                                 \
                 scan_string(call, real_##standard##vsscanf, s, format, rest))                               \
  VARIADIC_MODEL(standard##fscanf, (FILE * f, const char *format, ...),                                      \
                 scan_stream(call, real_##standard##vfscanf, f, format, rest))                               \
  VARIADIC_MODEL(standard##scanf, (const char *format, ...),                                                 \
                 scan_stream(call, real_##standard##vfscanf, stdin, format, rest))                           \
  MODEL(int, standard##vsscanf, (const char *s, const char *format, va_list rest),                           \
        scan_string(call, real_##standard##vsscanf, s, format, rest))                                        \
  MODEL(int, standard##vfscanf, (FILE * f, const char *format, va_list rest),                                \
        scan_stream(call, real_##standard##vfscanf, f, format, rest))                                        \
  MODEL(int, standard##vscanf, (const char *format, va_list rest),                                           \
        scan_stream(call, real_##standard##vfscanf, stdin, format, rest))
SCAN_MODELS()
SCAN_MODELS(__isoc99_)
SCAN_MODELS(__isoc23_)

} // namespace symfleet
