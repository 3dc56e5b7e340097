// Maps shadow memory before any instrumented code runs, and serves forks to the engine.
#pragma once
#include "input.h"
#include "mail.h"
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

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

// Returns in each child; or at once, if nobody is listening.
inline void serve_forks() {
  uint32_t word = GREETING;
  auto reply = [&](uint32_t answer) { return write(REPLY_FD, &answer, sizeof answer) == sizeof answer; };
  if (!reply(word))
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (read(REQUEST_FD, &word, sizeof word) == sizeof word) {
    pid_t child = fork();
    if (child == 0) {
      close(REQUEST_FD), close(REPLY_FD);
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      return;
    }
    int status;
    if (child < 0 || !reply(child) || waitpid(child, &status, 0) < 0 || !reply(status))
      break;
  }
  _exit(0);
}

// After constructors that ask to be early, such as a sandbox; before those of C++ globals, which may read
// input.
__attribute__((constructor(60000))) inline void attach() {
  KeepErrno keep;
  const char *number = getenv(TRACE_FD_VARIABLE);
  if (!number)
    return;
  int fd = atoi(number), access = PROT_READ | PROT_WRITE;
  void *shared = mmap(nullptr, sizeof(Trace), access, MAP_SHARED, fd, 0);
  if (shared == MAP_FAILED || mmap(reinterpret_cast<void *>(HITS_BASE), HIT_MAP_SIZE, access,
                                   MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED)
    fail("map the trace");
  close(fd);
  // A program that this one starts is not traced.
  unsetenv(TRACE_FD_VARIABLE), unsetenv("SYMCC_OUTPUT_DIR");
  serve_forks();
  if (static_cast<Trace *>(shared)->limits.nodes == 0)
    return;
  trace = static_cast<Trace *>(shared);
  open_input(getenv(INPUT_VARIABLE));
}

__attribute__((destructor)) inline void report_last_call() { mail.discard(); }

} // namespace symfleet
