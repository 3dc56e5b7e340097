// Shares of havoc's runs, which follow what they have lately found.
#pragma once

#include "basics.h"

enum { YIELD_MEMORY_RUNS = 1 << 16, LEAST_SHARE_DIVISOR = 16 };

typedef struct {
  float runs, finds;
} Yield;

static void count_run(Yield *yield) {
  if (++yield->runs >= YIELD_MEMORY_RUNS)
    *yield = (Yield){yield->runs / 2, yield->finds / 2};
}

// One find is granted, so that what is untried looks good.
static float rate(const Yield *yield) { return (yield->finds + 1) / (yield->runs + 1); }

// True for the share `most` of the calls while `own` finds twice as much a run as plain havoc, and for less
// in proportion. A floor lets a share that has fallen rise again.
static bool takes_turn(const Yield *own, const Yield *plain, float most) {
  float lead = rate(own) / (2 * rate(plain)), least = 1.0f / LEAST_SHARE_DIVISOR;
  float share = most * (lead > 1 ? 1 : lead < least ? least : lead);
  return below(1 << 16) < share * (1 << 16);
}
