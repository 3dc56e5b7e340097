// The main function for a libFuzzer-style harness: `PROG FILE...`, or `PROG` for standard input.
// With UNDER_AFL it also serves AFL++ in persistent mode from shared memory, whatever its arguments say.

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);
// Only the runtime of symfleet-cc has this: its persistent mode.
__attribute__((weak)) int __symfleet_next_input(void);

static void fail(const char *name) {
  perror(name);
  exit(EXIT_FAILURE);
}

static uint8_t *resize(uint8_t *data, size_t size, const char *name) {
  data = realloc(data, size ? size : 1);
  if (!data) fail(name);
  return data;
}

static void run_descriptor(int fd, const char *name) {
  struct stat status;
  if (fstat(fd, &status) != 0) fail(name);
  // Only a regular file knows its size. A pipe is read into a buffer that doubles.
  const int sized = S_ISREG(status.st_mode);
  size_t capacity = sized ? (size_t)status.st_size : 1 << 16;
  uint8_t *data = resize(NULL, capacity, name);
  size_t size = 0;
  while (size < capacity) {
    ssize_t count = read(fd, data + size, capacity - size);
    if (count < 0) fail(name);
    if (count == 0) break;
    size += (size_t)count;
    if (!sized && size == capacity) data = resize(data, capacity *= 2, name);
  }
  if (size < capacity) data = resize(data, size, name);
  LLVMFuzzerTestOneInput(data, size);
  free(data);
}

static void run_arguments(int argc, char **argv) {
  if (argc < 2) run_descriptor(STDIN_FILENO, "standard input");
  for (int i = 1; i < argc; i++) {
    int fd = open(argv[i], O_RDONLY);
    if (fd < 0) fail(argv[i]);
    run_descriptor(fd, argv[i]);
    close(fd);
  }
}

#if UNDER_AFL
// This file is compiled without instrumentation, so that an input has the same edges however it arrives.
// It therefore names AFL++'s runtime itself, as the compiler's __AFL_* macros would.
extern uint8_t *__afl_fuzz_ptr;
extern uint32_t *__afl_fuzz_len;
void __afl_manual_init(void);
int __afl_persistent_loop(unsigned runs);

int __afl_sharedmem_fuzzing = 1;
// afl-fuzz searches the binary for these.
__attribute__((used, retain)) static const char persistent_mark[] = "##SIG_AFL_PERSISTENT##";
__attribute__((used, retain)) static const char deferred_mark[] = "##SIG_AFL_DEFER_FORKSRV##";

// Enough to hide the cost of a fork, and few enough that a small leak stays small.
enum { RUNS_PER_PROCESS = 100000 };
#endif

int main(int argc, char **argv) {
  if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&argc, &argv);
#if UNDER_AFL
  __afl_manual_init();
  if (__afl_fuzz_ptr) {
    while (__afl_persistent_loop(RUNS_PER_PROCESS)) LLVMFuzzerTestOneInput(__afl_fuzz_ptr, *__afl_fuzz_len);
  } else {
    // Entering the loop clears the edges of the initialisation, and leaving it ends the count.
    while (__afl_persistent_loop(1)) run_arguments(argc, argv);
  }
#else
  do run_arguments(argc, argv);
  while (__symfleet_next_input && __symfleet_next_input());
#endif
  return EXIT_SUCCESS;
}
