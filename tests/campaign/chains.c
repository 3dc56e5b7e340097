// CHAINS chains of sixteen links, each link behind the one before it, so that a fleet has work for a while.
// The first byte of the file picks the chain. It prints the links that it passes. PACE slows each run, in us.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint32_t words[17];

__attribute__((noinline)) static void treasure(void) { puts("treasure"); }

#define LINK(chain, n) \
  if (words[n + 1] * 0x9e3779b1u != 0x1234567u * (chain * 16 + n + 1)) return; \
  printf("link %d\n", chain * 16 + n);
#define FOUR(chain, n) LINK(chain, n) LINK(chain, n + 1) LINK(chain, n + 2) LINK(chain, n + 3)
#define DEFINE(chain) \
  __attribute__((noinline)) static void follow##chain(void) { \
    FOUR(chain, 0) FOUR(chain, 4) FOUR(chain, 8) FOUR(chain, 12) \
    if (chain == 11) treasure(); \
  }
#define CALL(chain) \
  if (chain < chains && (uint8_t)words[0] == chain) follow##chain();
#define EACH(DO) \
  DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)

EACH(DEFINE)

int main(int argc, char **argv) {
  const char *pace = getenv("PACE");
  if (pace) usleep(atoi(pace));
  FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file || fread(words, sizeof words, 1, file) != 1) return 0;
  const int chains = atoi(getenv("CHAINS"));
  EACH(CALL)
}
