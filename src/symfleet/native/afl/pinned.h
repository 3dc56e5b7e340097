// Pinned havoc: AFL++'s own mutations on a fresh concolic find, less those that touch or move a solved byte.
#pragma once

#include "log.h"

enum { PINNED_POOL = 256, RUNS_PER_GRANT = 512, MAX_GRANTS = 16 };

typedef struct {
  Find find;
  uint32_t entry; // Its id in this instance's queue.
  uint32_t runs, grants;
} Pinned;

// A stack with the newest on top. When it is full the oldest falls out, and is left to AFL++'s schedule.
static Pinned pinned_pool[PINNED_POOL];
static size_t pinned_top, pinned_count;

static void pin(const Find *find, uint32_t entry) {
  Pinned *slot = &pinned_pool[++pinned_top % PINNED_POOL];
  Bytes input = slot->find.input;
  assign(&input, find->input.data, find->input.size);
  *slot = (Pinned){.find = *find, .entry = entry, .grants = 1};
  slot->find.input = input;
  pinned_count += pinned_count < PINNED_POOL;
}

static Pinned *next_pinned(void) {
  for (; pinned_count; pinned_count--, pinned_top--) {
    Pinned *top = &pinned_pool[pinned_top % PINNED_POOL];
    if (top->runs < top->grants * RUNS_PER_GRANT)
      return top;
  }
  return NULL;
}

static void reward(Pinned *pinned) { pinned->grants += pinned->grants < MAX_GRANTS; }

static bool keeps_solved_bytes(const Find *find, const uint8_t *data, size_t size) {
  for (unsigned i = 0; i < find->header.offsets; i++) {
    uint32_t at = find->offsets[i];
    if (at >= size || data[at] != find->input.data[at])
      return false;
  }
  return true;
}
