// Maps shadow memory before any instrumented code runs.
#pragma once
#include "shadow.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

namespace symfleet {

[[noreturn]] inline void fail(const char *what) {
  dprintf(2, "symfleet: cannot %s: %s\n", what, strerror(errno));
  _exit(125);
}

inline void map_fixed(uint64_t address, uint64_t size) {
  auto *place = reinterpret_cast<void *>(address);
  if (mmap(place, size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != place)
    fail("reserve address space for shadow memory (it needs `ulimit -v unlimited`, and no sanitizer)");
  madvise(place, size, MADV_NOHUGEPAGE);
  madvise(place, size, MADV_DONTDUMP);
}

// libc has not set `environ` yet.
inline const char *variable(char **environment, const char *name) {
  for (size_t length = strlen(name); *environment; environment++)
    if (!strncmp(*environment, name, length) && (*environment)[length] == '=')
      return *environment + length + 1;
  return nullptr;
}

// Run by hand with SYMCC_OUTPUT_DIR set: the solver takes over, and runs this program again under a trace.
[[noreturn]] inline void become_solver(int argc, char **argv, char **environment) {
  static char python[] = {PYTHON_PATH_BYTES, 0}, self[PATH_MAX];
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
    fail("find this program");
  auto **command = static_cast<const char **>(__builtin_alloca((argc + 6) * sizeof(char *)));
  const char *head[] = {python, "-P", "-m", "symfleet.concolic.standalone", self};
  memcpy(command, head, sizeof head);
  memcpy(command + 5, argv, (argc + 1) * sizeof(char *));
  execve(python, const_cast<char **>(command), environment);
  fail("start the Python that compiled this program");
}

inline void prepare(int argc, char **argv, char **environment) {
  if (variable(environment, "SYMCC_OUTPUT_DIR") && !variable(environment, TRACE_FD_VARIABLE))
    become_solver(argc, argv, environment);
  map_fixed(MARKS_BASE - MAX_FOLDED_OFFSET, ADDRESS_MASK + 1 + 2 * MAX_FOLDED_OFFSET);
  map_fixed(LABELS_BASE, (ADDRESS_MASK + 1) * sizeof(uint32_t));
  // The second side of a branch may lie just past the end.
  map_fixed(HITS_BASE, HIT_MAP_SIZE + PAGE);
  stack_base = uintptr_t(__builtin_frame_address(0));
}
__attribute__((section(".preinit_array"), used)) inline void (*prepare_first)(int, char **,
                                                                              char **) = prepare;

} // namespace symfleet
