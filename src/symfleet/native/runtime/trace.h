// Appends nodes, events and notes to shared memory. Places are reserved atomically and nothing is locked, so
// threads, forked children and signal handlers may all write, and a crash keeps the trace so far.
#pragma once
#include "evaluate.h"
#include <errno.h>

namespace symfleet {

// Null unless the engine is running the program.
inline Trace *trace;
// Until some input is symbolic there is nothing for a model to do.
inline bool has_input;
inline uintptr_t stack_base;

// What the current segment may do, and has done. See back_off.h.
struct Activity {
  bool backed_off, worked;
};
inline thread_local Activity activity;

constexpr uint8_t HAS_BYTES = uint8_t(NodeFlag::HAS_BYTES), DECIDED = uint8_t(NodeFlag::DECIDED),
                  SELECTED = uint8_t(NodeFlag::SELECTED);

struct KeepErrno {
  int saved = errno;
  ~KeepErrno() { errno = saved; }
};

// A program that smashes its stack may hand us any label.
inline Node &node_of(uint32_t label) { return trace->nodes[label % MAX_NODES]; }

inline Sym symbol(uint32_t label) {
  Node &node = node_of(label);
  return {node.value, Op(node.op) == Op::CONST ? 0 : label, node.width};
}

inline uint64_t mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15;
  return state ^ state >> 32;
}

// The first of `count` places, or `limit` if they have run out.
inline uint32_t reserve(uint32_t &used, uint32_t count, uint32_t limit) {
  uint32_t first = used + count <= limit ? __atomic_fetch_add(&used, count, __ATOMIC_RELAXED) : limit;
  if (first + count <= limit)
    return first;
  trace->counts.overflows++;
  return limit;
}

// A forked child has none of the trace's pages mapped, and a fault costs as much as a hundred nodes. Reading
// maps the neighbouring pages too, where writing would map just the one.
template <class T> T &mapped(T &place) {
  (void)*reinterpret_cast<volatile uint8_t *>(&place);
  return place;
}

// Equal nodes that are made close together get one label, so a repeated test is recorded once.
inline uint32_t recent_nodes[1 << 12];

inline uint32_t append_node(Node node) {
  uint64_t head = node.op | node.width << 8 | uint64_t(node.a) << 16, rest = node.b | uint64_t(node.c) << 32;
  uint32_t &known =
      recent_nodes[mix(mix(head, node.value * 0xff51afd7ed558ccd), rest << 7 ^ rest >> 9) % (1 << 12)];
  uint32_t label = known;
  Node &old = node_of(label);
  if (label && old.op == node.op && old.width == node.width && old.a == node.a && old.b == node.b &&
      old.c == node.c && old.value == node.value)
    return label;
  label = reserve(trace->counts.nodes, 1, trace->limits.nodes);
  if (label == trace->limits.nodes)
    return 0;
  mapped(node_of(label)) = node;
  activity.worked = true;
  return known = label;
}

// Uninstrumented code changes values and leaves their labels. The recorded value gives it away.
inline Sym checked(uint64_t value, uint32_t label, unsigned width) {
  Sym result = concrete(value, width);
  if (label && node_of(label).value == result.value && node_of(label).width == width)
    result.label = label;
  else if (label)
    trace->counts.stale_labels++;
  return result;
}

// The depth of the stack stands for the chain of calls, and costs nothing to keep.
inline void record(EventKind kind, Sym subject, uint32_t site) {
  uint8_t flag = kind == EventKind::SELECT ? SELECTED : DECIDED;
  if (!subject.label || node_of(subject.label).flags & (flag | DECIDED))
    return;
  uint32_t place = reserve(trace->counts.events, 1, MAX_EVENTS);
  if (place == MAX_EVENTS)
    return;
  node_of(subject.label).flags |= flag;
  uint32_t context = stack_base - uintptr_t(__builtin_frame_address(0));
  mapped(trace->events[place]) = {subject.label, site, context, uint32_t(kind)};
}

inline void note(NoteKind kind, const char *text) {
  constexpr size_t room = sizeof(Note::text) - 1;
  for (uint32_t i = 0; i < trace->counts.notes && i < MAX_NOTES; i++) {
    Note &old = trace->notes[i];
    if (old.kind == uint32_t(kind) && !strncmp(reinterpret_cast<char *>(old.text), text, room)) {
      old.count++;
      return;
    }
  }
  if (trace->counts.notes >= MAX_NOTES)
    return;
  Note &fresh = trace->notes[__atomic_fetch_add(&trace->counts.notes, 1, __ATOMIC_RELAXED) % MAX_NOTES];
  fresh = {uint32_t(kind), 1, {}};
  memcpy(fresh.text, text, strnlen(text, room));
}

} // namespace symfleet
