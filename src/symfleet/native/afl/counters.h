// What the mutator has done, as lines of a name and a number in the channel's folder.
#pragma once

#include "basics.h"

#define COUNTERS(X)                                                                                          \
  X(SCANNED, "scanned")                                                                                      \
  X(DELIVERED, "channel.delivered")                                                                          \
  X(IMPORTED, "channel.imported")                                                                            \
  X(OUTSIDE_HAVOC, "channel.delivered_outside_havoc")                                                        \
  X(SHARED, "sharing.sent")                                                                                  \
  X(SHARED_DELIVERED, "sharing.delivered")                                                                   \
  X(SHARED_IMPORTED, "sharing.imported")                                                                     \
  X(HINTS_IN_PLACE, "hints.in_place")                                                                        \
  X(HINTS_AS_TOKENS, "hints.as_tokens")                                                                      \
  X(HINT_FINDS, "hints.finds")                                                                               \
  X(PINNED_RUNS, "pinned_havoc.runs")                                                                        \
  X(PINNED_FINDS, "pinned_havoc.finds")

#define AS_ENUMERATOR(counter, name) counter,
#define AS_NAME(counter, name) name,
enum { COUNTERS(AS_ENUMERATOR) COUNTER_COUNT };
static const char *const counter_names[] = {COUNTERS(AS_NAME)};
static unsigned long counters[COUNTER_COUNT];

static void save_counters(const char *folder) {
  char draft[PATH_MAX], path[PATH_MAX];
  snprintf(draft, sizeof draft, "%s/%d.draft", folder, getpid());
  snprintf(path, sizeof path, "%s/%d.counters", folder, getpid());
  FILE *file = fopen(draft, "we");
  if (!file) {
    // The campaign is over. One that attaches later counts from zero.
    memset(counters, 0, sizeof counters);
    return;
  }
  for (int i = 0; i < COUNTER_COUNT; i++)
    fprintf(file, "%s %lu\n", counter_names[i], counters[i]);
  if (!fclose(file))
    rename(draft, path);
}
