// Copying, filling, allocating, sorting and formatting.
#pragma once
#include "model.h"
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

namespace symfleet {

template <class T> T copied(T result, void *to, const void *from, size_t size) {
  copy_labels(to, from, size);
  return result;
}

template <class T> T cleared(T result, const void *start, size_t size) {
  if (start)
    clear_labels(start, size);
  return result;
}

inline void *filled(Call &call, void *start, int byte, size_t size) {
  fill_labels(start, extract(call.take(1, byte), 0, 8), size);
  return start;
}

// Copies the labels of a string of at most `limit` bytes, before the real function moves it.
inline void copy_string(char *to, const char *from, size_t limit = SIZE_MAX / 2) {
  if (has_input)
    copy_labels(to, from, at_most(strnlen(from, limit) + 1, limit));
}

inline void copy_padded(char *to, const char *from, size_t size) {
  clear_labels(to, size);
  copy_string(to, from, size);
}

inline void append_string(char *to, const char *from, size_t limit = SIZE_MAX / 2) {
  if (!has_input)
    return;
  to += strlen(to);
  clear_labels(to + strnlen(from, limit), 1);
  copy_string(to, from, limit);
}

inline char *duplicated(char *copy, const char *from, size_t limit) {
  if (copy && has_input)
    clear_labels(copy, strlen(copy) + 1), copy_string(copy, from, limit);
  return copy;
}

inline void *allocated(Call &call, void *block, size_t size) {
  call.allocates = true;
  return cleared(block, block, size);
}

template <class Resize> void *reallocated(Call &call, void *old, size_t size, Resize resize) {
  call.allocates = true;
  size_t kept = old && has_input ? at_most(malloc_usable_size(old), size) : 0;
  auto *block = static_cast<char *>(resize());
  if (block && block != old)
    copy_labels(block, old, kept);
  return cleared(block, block ? block + kept : nullptr, size - kept);
}

using Comparison = int (*)(const void *, const void *);

// Sorts pointers, so that the comparison sees each element with its labels, and then moves both.
inline void sort_with_labels(void *array, size_t count, size_t size, Comparison compare) {
  auto *base = static_cast<char *>(array);
  auto **order = has_labels(base, count * size)
                     ? static_cast<char **>(malloc(count * (sizeof(char *) + size)))
                     : nullptr;
  if (!order)
    return qsort(base, count, size, compare);
  auto *sorted = reinterpret_cast<char *>(order + count);
  for (size_t i = 0; i < count; i++)
    order[i] = base + i * size;
  auto indirect = [](const void *a, const void *b, void *inner) {
    return reinterpret_cast<Comparison>(inner)(*static_cast<char *const *>(a),
                                               *static_cast<char *const *>(b));
  };
  qsort_r(order, count, sizeof(char *), indirect, reinterpret_cast<void *>(compare));
  for (size_t i = 0; i < count; i++)
    copied(memcpy(sorted + i * size, order[i], size), sorted + i * size, order[i], size);
  copied(memcpy(base, sorted, count * size), base, sorted, count * size);
  free(order);
}

// Formatted text is concrete.
inline int formatted(Call &call, int length, char *to, size_t room) {
  call.allocates = true;
  return cleared(length, to, at_most(length + 1, room));
}

OPTIONAL(void *, __memcpy_chk, (void *, const void *, size_t, size_t))
OPTIONAL(void *, __memmove_chk, (void *, const void *, size_t, size_t))
OPTIONAL(void *, __mempcpy_chk, (void *, const void *, size_t, size_t))
OPTIONAL(void *, __memset_chk, (void *, int, size_t, size_t))
OPTIONAL(char *, __strcpy_chk, (char *, const char *, size_t))
OPTIONAL(char *, __stpcpy_chk, (char *, const char *, size_t))
OPTIONAL(char *, __strcat_chk, (char *, const char *, size_t))
OPTIONAL(char *, __strncpy_chk, (char *, const char *, size_t, size_t))
OPTIONAL(char *, __strncat_chk, (char *, const char *, size_t, size_t))
OPTIONAL(int, __vsnprintf_chk, (char *, size_t, int, size_t, const char *, va_list))
OPTIONAL(int, __vsprintf_chk, (char *, int, size_t, const char *, va_list))

#define BLOCK_COPY(name)                                                                                     \
  MODEL(void *, name, (void *to, const void *from, size_t n), copied(name(to, from, n), to, from, n))        \
  MODEL(void *, __##name##_chk, (void *to, const void *from, size_t n, size_t room),                         \
        copied(real___##name##_chk(to, from, n, room), to, from, n))
BLOCK_COPY(memcpy)
BLOCK_COPY(memmove)
BLOCK_COPY(mempcpy)
MODEL(void, bcopy, (const void *from, void *to, size_t n), copy_labels(to, from, n), bcopy(from, to, n))
MODEL(void *, memccpy, (void *to, const void *from, int stop, size_t n), [&] {
  void *end = memccpy(to, from, stop, n);
  return copied(end, to, from, end ? static_cast<char *>(end) - static_cast<char *>(to) : n);
}())

MODEL(void *, memset, (void *to, int byte, size_t n), filled(call, memset(to, byte, n), byte, n))
MODEL(void *, __memset_chk, (void *to, int byte, size_t n, size_t room),
      filled(call, real___memset_chk(to, byte, n, room), byte, n))
MODEL(void, bzero, (void *to, size_t n), bzero(to, n), clear_labels(to, n))
MODEL(void, explicit_bzero, (void *to, size_t n), explicit_bzero(to, n), clear_labels(to, n))

#define STRING_COPY(name, labels)                                                                            \
  MODEL(char *, name, (char *to, const char *from), labels(to, from), name(to, from))                        \
  MODEL(char *, __##name##_chk, (char *to, const char *from, size_t room), labels(to, from),                 \
        real___##name##_chk(to, from, room))
STRING_COPY(strcpy, copy_string)
STRING_COPY(stpcpy, copy_string)
STRING_COPY(strcat, append_string)
#define BOUNDED_COPY(name, labels)                                                                           \
  MODEL(char *, name, (char *to, const char *from, size_t n), labels(to, from, n), name(to, from, n))        \
  MODEL(char *, __##name##_chk, (char *to, const char *from, size_t n, size_t room), labels(to, from, n),    \
        real___##name##_chk(to, from, n, room))
BOUNDED_COPY(strncpy, copy_padded)
BOUNDED_COPY(strncat, append_string)
MODEL(char *, stpncpy, (char *to, const char *from, size_t n), copy_padded(to, from, n), stpncpy(to, from, n))
MODEL(char *, strdup, (const char *from), duplicated(strdup(from), from, SIZE_MAX / 2))
MODEL(char *, strndup, (const char *from, size_t n), duplicated(strndup(from, n), from, n))

MODEL(void *, malloc, (size_t n), allocated(call, malloc(n), n))
MODEL(void *, calloc, (size_t count, size_t n), allocated(call, calloc(count, n), count *n))
MODEL(void *, aligned_alloc, (size_t alignment, size_t n), allocated(call, aligned_alloc(alignment, n), n))
MODEL(void *, realloc, (void *old, size_t n), reallocated(call, old, n, [&] { return realloc(old, n); }))
MODEL(void *, reallocarray, (void *old, size_t count, size_t n),
      reallocated(call, old, count *n, [&] { return reallocarray(old, count, n); }))
// Only so that freeing input is not reported as a loss.
MODEL(void, free, (void *block), call.allocates = true, free(block))

MODEL(void, qsort, (void *base, size_t count, size_t size, Comparison compare),
      sort_with_labels(base, count, size, compare))

// MODEL for a function whose last named parameter is `format`. The expression finds the rest in `rest`.
#define VARIADIC_MODEL(name, parameters, ...)                                                                \
  extern "C" int __symfleet_model_##name parameters {                                                        \
    ENTER_MODEL(name);                                                                                       \
    va_list rest;                                                                                            \
    va_start(rest, format);                                                                                  \
    int result = __VA_ARGS__;                                                                                \
    va_end(rest);                                                                                            \
    return result;                                                                                           \
  }
VARIADIC_MODEL(sprintf, (char *to, const char *format, ...),
               formatted(call, vsprintf(to, format, rest), to, SIZE_MAX))
VARIADIC_MODEL(snprintf, (char *to, size_t n, const char *format, ...),
               formatted(call, vsnprintf(to, n, format, rest), to, n))
VARIADIC_MODEL(__sprintf_chk, (char *to, int flag, size_t room, const char *format, ...),
               formatted(call, real___vsprintf_chk(to, flag, room, format, rest), to, room))
VARIADIC_MODEL(__snprintf_chk, (char *to, size_t n, int flag, size_t room, const char *format, ...),
               formatted(call, real___vsnprintf_chk(to, n, flag, room, format, rest), to, n))
MODEL(int, vsprintf, (char *to, const char *format, va_list rest),
      formatted(call, vsprintf(to, format, rest), to, SIZE_MAX))
MODEL(int, vsnprintf, (char *to, size_t n, const char *format, va_list rest),
      formatted(call, vsnprintf(to, n, format, rest), to, n))

} // namespace symfleet
