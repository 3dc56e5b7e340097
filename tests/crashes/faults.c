// The first byte of the input picks a fault. A small letter reaches the fault of its capital by a longer way.

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int zero;

static void give_up(void) { abort(); }

static int odd(int depth);
static int even(int depth) { return odd(depth + 1) + zero; }
static int odd(int depth) { return depth < 0 ? 0 : even(depth + 1) + zero; }

static int fault(int letter) {
  volatile char *block = malloc(4);
  if (letter == 'A') give_up();
  if (letter == 'B') give_up();
  if (letter == 'N') return *(volatile int *)(long)zero;
  if (letter == 'R') return even(0);
  if (letter == 'H') return block[4];
  if (letter == 'K') raise(SIGKILL);
  return 0;
}

static int dispatch(int letter) { return fault(letter) + zero; }
static int enter(int letter) { return dispatch(letter) + zero; }

int main(int argc, char **argv) {
  int letter = getc(argc > 1 ? fopen(argv[1], "r") : stdin);
  if (islower(letter)) return enter(toupper(letter)) & 0;
  return enter(letter) & 0;
}
