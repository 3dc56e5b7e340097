// A parser whose gates need AFL++ and the engine in turn. With PERSISTENT it runs in AFL++'s persistent mode.
// `PROG FILE`, or standard input. It prints the deepest gate that it has passed.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIZE = 64 };
static volatile int depth, sink;
static int channel[2];

// A trip through the kernel hides a byte from the engine. AFL++ guesses two bits at once.
static uint8_t hidden(uint8_t byte) {
  uint8_t copy = 0;
  if (write(channel[1], &byte, 1) != 1 || read(channel[0], &copy, 1) != 1) exit(2);
  return copy;
}

// AFL++ cannot guess 32 bits, and CmpLog does not see through the product.
static uint32_t mixed(const uint8_t *data) {
  uint32_t word;
  memcpy(&word, data, sizeof word);
  return word * 0x9e3779b1u + 0x7f4a7c15u;
}

#define LINK(n) \
  if (mixed(data + 24 + 4 * n) != 0x1234567u * (n + 3)) return; \
  sink = n;

static void chain(const uint8_t *data) {
  LINK(0) LINK(1) LINK(2) LINK(3) LINK(4) LINK(5) LINK(6) LINK(7)
  puts("end of chain");
}

static void parse(const uint8_t *data, size_t size) {
  if (size < SIZE) return;
  if (mixed(data + 12) == 0xdeadbeef) abort();
  if (mixed(data + 16) == 0x0badf00d)
    for (;;) sink++;
  chain(data);
  if (hidden(data[0]) >> 6 != 2) return;
  // A guess at gate 3 before gate 2 is open would let the engine pass the rest alone.
  if (hidden(data[1]) >> 6 == 2 && hidden(mixed(data + 4) != 0x5eed1234)) return;
  depth = 1;
  if (mixed(data + 4) != 0x5eed1234) return;
  depth = 2;
  if (hidden(data[1]) >> 6 != 2) return;
  depth = 3;
  if (mixed(data + 8) != 0xfeedface) return;
  depth = 4;
  sink = getpid();
}

#ifdef PERSISTENT
__AFL_FUZZ_INIT();
#endif

int main(int argc, char **argv) {
  if (pipe(channel)) return 2;
#ifdef PERSISTENT
  __AFL_INIT();
  const uint8_t *shared = __AFL_FUZZ_TESTCASE_BUF;
  while (__AFL_LOOP(100000)) parse(shared, __AFL_FUZZ_TESTCASE_LEN);
#else
  uint8_t data[SIZE];
  FILE *file = argc > 1 ? fopen(argv[1], "rb") : stdin;
  if (!file) return 2;
  parse(data, fread(data, 1, SIZE, file));
  printf("depth %d\n", depth);
#endif
  return 0;
}
