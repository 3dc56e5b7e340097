// For AFL_PRELOAD: each further byte that a comparison matches is a new slot in AFL++'s map.
//
// The slots are registered as an instrumented library registers its edges, so they lie beside the program's
// own and never on them.

#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOT_BITS = 12, MAX_PROGRESS = 32 };
enum { BYTES = 0, TEXT = 1, ANY_CASE = 2 };

// They are missing in whatever else the target starts.
extern uint8_t *__afl_area_ptr __attribute__((weak));
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop) __attribute__((weak));

static uint32_t slots[1 << SLOT_BITS];
static uint64_t uncounted, *comparisons = &uncounted;

__attribute__((constructor)) static void start(void) {
  if (!__sanitizer_cov_trace_pc_guard_init || !&__afl_area_ptr)
    return;
  __sanitizer_cov_trace_pc_guard_init(slots, slots + (1 << SLOT_BITS));
  const char *path = getenv("SYMFLEET_COMPARISONS_FILE");
  int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0)
    return;
  void *counter = mmap(NULL, sizeof *comparisons, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (counter != MAP_FAILED)
    comparisons = counter;
  close(file);
}

static void observe(const void *caller, const uint8_t *left, const uint8_t *right, size_t limit, int kind) {
  size_t matched = 0;
  for (; matched < limit && matched < MAX_PROGRESS; matched++) {
    uint8_t one = left[matched], other = right[matched];
    if ((kind & ANY_CASE ? tolower(one) != tolower(other) : one != other) || (kind & TEXT && !one))
      break;
  }
  if (!matched || !slots[0])
    return;
  // Relative to the program, so that a site keeps its slots wherever that is loaded.
  uint64_t site = (uintptr_t)caller - (uintptr_t)&__afl_area_ptr;
  __afl_area_ptr[slots[(site * MAX_PROGRESS + matched) * 0x9e3779b97f4a7c15u >> (64 - SLOT_BITS)]] = 1;
  ++*comparisons;
}

#define OBSERVED(name, parameters, arguments, limit, kind)                                                   \
  int name parameters {                                                                                      \
    static int(*real) parameters;                                                                            \
    if (!real)                                                                                               \
      real = dlsym(RTLD_NEXT, #name);                                                                        \
    observe(__builtin_return_address(0), left, right, limit, kind);                                          \
    return real arguments;                                                                                   \
  }
#define BOUNDED(name, kind)                                                                                  \
  OBSERVED(name, (const void *left, const void *right, size_t size), (left, right, size), size, kind)
#define UNBOUNDED(name, kind)                                                                                \
  OBSERVED(name, (const void *left, const void *right), (left, right), SIZE_MAX, kind)

BOUNDED(memcmp, BYTES)
BOUNDED(bcmp, BYTES)
BOUNDED(strncmp, TEXT)
BOUNDED(strncasecmp, TEXT | ANY_CASE)
UNBOUNDED(strcmp, TEXT)
UNBOUNDED(strcasecmp, TEXT | ANY_CASE)
