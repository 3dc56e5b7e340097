// Reads a record, and trusts one whose key is right.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void trust(void) { abort(); }

int main(int argc, char **argv) {
  uint32_t record[2];
  FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file || fread(record, sizeof record, 1, file) != 1) return 1;
  if (record[0] * 0x9e3779b1u + record[1] == 0xfeedc0deu) trust();
  return 0;
}
