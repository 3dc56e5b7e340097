// Counts letters. `!` crashes and `~` hangs.

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int as, others, set_up;

static void parse(const unsigned char *data, size_t size) {
  if (!set_up) set_up = getpid();
  for (size_t i = 0; i < size; i++) {
    if (data[i] == '!') abort();
    while (data[i] == '~') others++;
    if (data[i] == 'a') as += getppid();
  }
}

#ifdef PERSISTENT
__AFL_FUZZ_INIT();

int main(void) {
  __AFL_INIT();
  const unsigned char *shared = __AFL_FUZZ_TESTCASE_BUF;
  while (__AFL_LOOP(5)) parse(shared, __AFL_FUZZ_TESTCASE_LEN);
}
#else
int main(int argc, char **argv) {
  unsigned char data[64];
  parse(data, fread(data, 1, sizeof data, argc > 1 ? fopen(argv[1], "rb") : stdin));
}
#endif
