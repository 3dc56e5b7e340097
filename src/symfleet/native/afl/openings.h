// Runs before havoc that a find may take over: those of CmpLog and the deterministic stages.
//
// AFL++ does not tell a mutator its stage, and a find in the wrong run would spoil a calibration, a trimmed
// file or a log of comparisons. The right runs are known by their shape: one buffer, again and again, with
// the entry's size and each time with other content. Trimming is shorter, and calibration repeats itself.
#pragma once

#include "basics.h"

typedef struct {
  char path[PATH_MAX]; // Of the entry that is being fuzzed. Empty from its havoc stage on.
  Bytes entry, previous;
  const uint8_t *watched;
  const uint8_t *displaced; // See `repair_buffers`.
} Openings;

static void begin_entry(Openings *openings, const char *path) {
  snprintf(openings->path, sizeof openings->path, "%s", path);
  openings->watched = openings->displaced = NULL;
}

// Must see every run since `watched` was last cleared.
static bool is_opening(Openings *openings, const uint8_t *data, size_t size) {
  // A sync maps the files of other instances, and unmaps whatever buffer it ends up with.
  bool mapped = (uintptr_t)data % 4096 == 0;
  if (!openings->path[0] || mapped)
    return false;
  bool again = data == openings->watched;
  if (!again)
    read_input(&openings->entry, openings->path);
  bool found = again && size == openings->entry.size && !holds(&openings->entry, data, size) &&
               !holds(&openings->previous, data, size);
  openings->watched = data;
  assign(&openings->previous, data, size);
  return found;
}

// AFL++ copies a replacement into its spare buffer, and swaps that with its working one. These stages keep
// their pointer, so a second replacement would overwrite or free what they work on. Replacing their next
// input by a copy of itself swaps the two back.
static void repair_buffers(Openings *openings, Bytes *copy, const uint8_t *data, size_t size) {
  assign(copy, data, size);
  openings->displaced = openings->watched = NULL;
}
