// Exponential back-off. A site that has made nodes often enough makes more only for a short burst each time
// its count doubles. Labels still move through it, so a hot copy loses nothing.
#pragma once
#include "trace.h"

namespace symfleet {

inline uint32_t heats[1 << 12];

class BackOff {
public:
  explicit BackOff(uint32_t site) : heat(heats[mix(site, 0) % (1 << 12)]), outer(activity) {
    bool rests =
        heat >= trace->limits.runs_before_back_off && heat - (1u << (31 - __builtin_clz(heat))) >= BURST;
    activity = {rests, rests};
  }
  ~BackOff() {
    heat += activity.worked;
    if (activity.backed_off)
      trace->counts.backed_off++;
    activity = outer;
  }

private:
  static constexpr uint32_t BURST = 16;
  uint32_t &heat;
  Activity outer;
};

} // namespace symfleet
