// Buffers, files, dice and a clock.
#pragma once

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { MAX_INPUT_BYTES = 1 << 20 };

typedef struct {
  uint8_t *data;
  size_t size, room;
} Bytes;

static void resize(Bytes *bytes, size_t size) {
  if (size >= bytes->room) {
    bytes->room = 2 * size + 1;
    bytes->data = realloc(bytes->data, bytes->room);
    if (!bytes->data)
      abort();
  }
  bytes->size = size;
}

static void assign(Bytes *bytes, const uint8_t *data, size_t size) {
  resize(bytes, size);
  memcpy(bytes->data, data, size);
}

static bool holds(const Bytes *bytes, const uint8_t *data, size_t size) {
  return bytes->size == size && !memcmp(bytes->data, data, size);
}

// Leaves `bytes` empty if the file is no input.
static void read_input(Bytes *bytes, const char *path) {
  bytes->size = 0;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return;
  struct stat status;
  if (!fstat(file, &status) && status.st_size <= MAX_INPUT_BYTES) {
    resize(bytes, status.st_size);
    if (read(file, bytes->data, bytes->size) != status.st_size)
      bytes->size = 0;
  }
  close(file);
}

static int open_in(const char *folder, const char *name, int flags) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return open(path, flags | O_CLOEXEC, 0600);
}

static uint64_t dice;

static uint32_t below(uint32_t limit) {
  dice = dice * 6364136223846793005u + 1442695040888963407u;
  return (dice >> 32) * limit >> 32;
}

static uint64_t milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
