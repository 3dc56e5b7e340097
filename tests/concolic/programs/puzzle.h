// A file of puzzles. `PROG NAME FILE` runs one, which aborts if the input solves it.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC 0x5eedc0deu
#define APART __attribute__((noinline))
#define WIN_IF(solved) do { if (solved) abort(); } while (0)

static const char *path;
static char in[256];
static size_t size;

static void slurp(void) {
  FILE *file = fopen(path, "rb");
  size = fread(in, 1, sizeof in - 1, file);
  fclose(file);
}

static uint32_t word(const void *at) { uint32_t value; memcpy(&value, at, 4); return value; }
static uint64_t quad(const void *at) { uint64_t value; memcpy(&value, at, 8); return value; }

static struct { const char *name; void (*run)(void); } puzzles[128];
static int puzzle_count;

// A READER gets at the file by itself. A PUZZLE finds it in `in`.
#define READER(id) \
  static void puzzle_##id(void); \
  __attribute__((constructor)) static void add_##id(void) { puzzles[puzzle_count].run = puzzle_##id; puzzles[puzzle_count++].name = #id; } \
  static void puzzle_##id(void)
#define PUZZLE(name) static void body_##name(void); READER(name) { slurp(); body_##name(); } static void body_##name(void)

int main(int argc, char **argv) {
  path = argv[2];
  for (int i = 0; i < puzzle_count; i++)
    if (!strcmp(puzzles[i].name, argv[1]))
      return puzzles[i].run(), 0;
  return 2;
}
