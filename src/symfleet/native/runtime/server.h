// Serves runs to the engine: a fork for each, or many in one process if the program offers that.
#pragma once
#include "back_off.h"
#include "input.h"
#include "mail.h"
#include "startup.h"
#include "tables.h"
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace symfleet {

inline Trace *shared_trace;
inline bool is_served;

// Returns in each child; or at once, if nobody is listening. A request says whether the last child was
// killed.
inline void serve_forks() {
  auto reply = [](uint32_t answer) { return write(REPLY_FD, &answer, sizeof answer) == sizeof answer; };
  if (!reply(GREETING))
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pid_t child = 0;
  int status = 0;
  for (uint32_t killed; read(REQUEST_FD, &killed, sizeof killed) == sizeof killed;) {
    if (WIFSTOPPED(status) && killed)
      waitpid(child, &status, 0);
    if (WIFSTOPPED(status)) {
      kill(child, SIGCONT);
    } else if ((child = fork()) == 0) {
      close(REQUEST_FD), close(REPLY_FD);
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      is_served = true;
      return;
    }
    if (child < 0 || !reply(child) || waitpid(child, &status, WUNTRACED) < 0 || !reply(status))
      break;
  }
  _exit(0);
}

inline void start_run() {
  trace = shared_trace->limits.nodes ? shared_trace : nullptr;
  input_file = {};
  if (trace)
    open_input(getenv(INPUT_VARIABLE));
}

inline void forget_run() {
  mail.discard();
  marked_pages.clear();
  memset(recent_nodes, 0, sizeof recent_nodes);
  memset(known_tables, 0, sizeof known_tables);
  memset(heats, 0, sizeof heats);
  has_input = false;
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
  shared_trace = static_cast<Trace *>(shared);
  close(fd);
  // A program that this one starts is not traced.
  unsetenv(TRACE_FD_VARIABLE), unsetenv("SYMCC_OUTPUT_DIR");
  serve_forks();
  for (uint64_t page = 0; page < HIT_MAP_SIZE; page += PAGE)
    mapped(*reinterpret_cast<uint8_t *>(HITS_BASE + page));
  start_run();
}

__attribute__((destructor)) inline void report_last_call() { mail.discard(); }

} // namespace symfleet

// Persistent mode, for a program that keeps nothing of one input when it reads the next:
//   do process(open(path)); while (__symfleet_next_input());
// It is false outside the engine, and now and then inside, so that a leak stays small.
extern "C" int __symfleet_next_input() {
  using namespace symfleet;
  constexpr unsigned RUNS_PER_PROCESS = 1000;
  static unsigned runs;
  if (!is_served || ++runs == RUNS_PER_PROCESS)
    return false;
  forget_run();
  raise(SIGSTOP);
  start_run();
  return true;
}
