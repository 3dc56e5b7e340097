// Doors that AFL++ cannot open by itself. `PROG FILE` prints those that the file opens.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIZE = 32 };
static int talks;
static volatile int sink;

// CmpLog does not see through the product.
static uint32_t mixed(const void *data) {
  uint32_t word;
  memcpy(&word, data, sizeof word);
  return word * 0x9e3779b1u;
}

#define OPEN(name) (sink = __COUNTER__, talks && puts(name))
#define KEY(n) case n: sink = n; break;
#define KEYS4(n) KEY(4 * (n)) KEY(4 * (n) + 1) KEY(4 * (n) + 2) KEY(4 * (n) + 3)
#define KEYS16(n) KEYS4(4 * (n)) KEYS4(4 * (n) + 1) KEYS4(4 * (n) + 2) KEYS4(4 * (n) + 3)
#define KEYS64(n) KEYS16(4 * (n)) KEYS16(4 * (n) + 1) KEYS16(4 * (n) + 2) KEYS16(4 * (n) + 3)

__attribute__((optnone, noinline)) static void parse(const uint8_t *data, size_t size) {
  if (size < SIZE) return;
  // Each of 256 keys has its own edge, and no key leads to another.
  if (mixed(data + 4) == data[3] * 0x01234567u + 0x89abcdefu)
    switch (data[3]) { KEYS64(0) KEYS64(1) KEYS64(2) KEYS64(3) }
  if (mixed(data) == mixed("seed")) {
    if (mixed(data + 8) * 3 == mixed("\x91\xe2\x13\xc4") * 3) OPEN("in place");
    if (mixed(data + 17) * 3 == mixed("\x91\xe2\x13\xc4") * 3) OPEN("token");
  }
  if (mixed(data + 12) * 3 == mixed("\xa5\x17\xd3\x6b") * 3) {
    OPEN("outer");
    uint8_t any = 0;
    for (int i = 16; i < SIZE; i++) any |= data[i];
    if (any & 0x80) OPEN("inner");
  }
  if (!memcmp(data + 24, "xope", 4)) OPEN("compared");
}

__AFL_FUZZ_INIT();

int main(int argc, char **argv) {
  if (argc > 1) {
    uint8_t data[SIZE];
    talks = 1;
    parse(data, fread(data, 1, SIZE, fopen(argv[1], "rb")));
    return 0;
  }
  int pace = getenv("PACE") ? atoi(getenv("PACE")) : 0;
  __AFL_INIT();
  const uint8_t *shared = __AFL_FUZZ_TESTCASE_BUF;
  // The first run of a persistent process has other edges, which keeps AFL++ from trimming its seed.
  while (__AFL_LOOP(pace ? 1 : 1000000)) {
    if (pace) usleep(pace);
    parse(shared, __AFL_FUZZ_TESTCASE_LEN);
  }
  return 0;
}
