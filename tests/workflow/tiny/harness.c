#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int sink;

static void fault(int number) {
#ifdef FAULTS
  fprintf(stderr, "symfleet-fault %d\n", number);
  abort();
#endif
  sink = number;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t word;
  if (size < 8) return 0;
  memcpy(&word, data + 4, sizeof word);
  if (data[0] > 127) sink += 1;
  if (data[1] & 2) sink += 2;
  if (data[2] == 'x') sink += 3;
  if (word == 0x454e4f21) fault(1);
  if (word * 3 + 7 == 0x4f575421u * 3 + 7 && data[3] == '2') fault(2);
  if (sink == -1) {
    sink = 0;
  }
  return 0;
}
