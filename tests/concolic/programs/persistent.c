#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __symfleet_next_input(void);

// A run that reads nothing into `last` must not see the labels that an earlier run left there.
static char last[8];

static void process(const char *path) {
  char text[8] = {0};
  FILE *file = fopen(path, "rb");
  fread(text, 1, sizeof text, file);
  fclose(file);
  if (last[4] == 'z') getpid();
  if (text[0] == 'c') abort();
  while (text[0] == 'h') pause();
  if (text[1] == 'x') getppid();
  memcpy(last, text, sizeof last);
}

int main(int argc, char **argv) {
  do process(argv[1]);
  while (__symfleet_next_input());
}
