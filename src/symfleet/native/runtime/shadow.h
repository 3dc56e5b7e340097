// The labels of memory. A byte's mark says how to read its label:
//   0           the byte is concrete
//   1 to 8      it is byte (mark - 1) of the labelled value, so storing a value makes no nodes
//   INPUT_MARK  it is input that nothing has loaded yet; in place of a label it has its offset and its value
#pragma once
#include "expression.h"
#include <sys/mman.h>

namespace symfleet {

constexpr uint8_t INPUT_MARK = 0xff;
constexpr uintptr_t PAGE = 4096;

inline uint8_t *marks_at(const void *address) {
  return reinterpret_cast<uint8_t *>(MARKS_BASE + (uintptr_t(address) & ADDRESS_MASK));
}
inline uint32_t *labels_at(const void *address) {
  return reinterpret_cast<uint32_t *>(LABELS_BASE) + (uintptr_t(address) & ADDRESS_MASK);
}

// The pages of marks that were written, so that a process can forget one input and take the next.
class MarkedPages {
public:
  uint8_t *add(const void *address, size_t size) {
    uint8_t *marks = marks_at(address);
    for (uintptr_t page = uintptr_t(marks) / PAGE; size && page <= (uintptr_t(marks) + size - 1) / PAGE;
         page++) {
      unsigned slot = page % SLOTS, tries = 0;
      for (; pages[slot] && pages[slot] != page && tries < 8; tries++)
        slot = (slot + 1) % SLOTS;
      overflowed |= tries == 8;
      pages[slot] = page;
    }
    return marks;
  }

  void clear() {
    if (overflowed)
      madvise(reinterpret_cast<void *>(MARKS_BASE), ADDRESS_MASK + 1, MADV_DONTNEED);
    for (uintptr_t page : pages)
      if (page && !overflowed)
        memset(reinterpret_cast<void *>(page * PAGE), 0, PAGE);
    *this = {};
  }

private:
  static constexpr unsigned SLOTS = 1021;
  uintptr_t pages[SLOTS] = {};
  bool overflowed = false;
};
inline MarkedPages marked_pages;

inline bool has_labels(const void *address, size_t size) {
  const uint8_t *marks = marks_at(address);
  return has_input && size && (marks[0] || memcmp(marks, marks + 1, size - 1));
}

inline void clear_labels(const void *address, size_t size) {
  uint8_t *marks = marks_at(address);
  // Reading the marks of a large block would fault in every page of them.
  if (has_input && size > 16 * PAGE) {
    KeepErrno keep;
    size_t head = -uintptr_t(marks) % PAGE, whole = (size - head) / PAGE * PAGE;
    madvise(marks + head, whole, MADV_DONTNEED);
    clear_labels(address, head);
    clear_labels(static_cast<const char *>(address) + head + whole, size - head - whole);
  } else if (has_labels(address, size)) {
    memset(marks, 0, size);
  }
}

inline void copy_labels(const void *to, const void *from, size_t size) {
  if (!has_labels(from, size))
    return clear_labels(to, size);
  memmove(marked_pages.add(to, size), marks_at(from), size);
  memmove(labels_at(to), labels_at(from), size * sizeof(uint32_t));
}

// These bytes are the input from `offset` on.
inline void label_input(const void *address, uint64_t offset, size_t size) {
  size_t room = offset < MAX_INPUT_BYTES ? MAX_INPUT_BYTES - offset : 0, count = size < room ? size : room;
  has_input = true;
  memset(marked_pages.add(address, count), INPUT_MARK, count);
  uint32_t *labels = labels_at(address);
  for (size_t i = 0; i < count; i++)
    labels[i] = (offset + i) << 8 | static_cast<const uint8_t *>(address)[i];
  clear_labels(static_cast<const char *>(address) + count, size - count);
  trace->counts.input_bytes += count;
}

// The labelled value that a byte of memory is a part of.
inline uint32_t label_of_byte(uint8_t mark, uint32_t label) {
  static uint32_t input_nodes[MAX_INPUT_BYTES];
  if (mark != INPUT_MARK)
    return mark ? label : 0;
  uint32_t offset = label >> 8, &node = input_nodes[offset];
  // An entry may be left from an earlier run of this process.
  if (node && node < trace->counts.nodes && Op(node_of(node).op) == Op::INPUT && node_of(node).b == offset)
    return node;
  if (offset < trace->limits.focus_start || offset >= trace->limits.focus_end)
    return 0;
  // A hot loop over a large input must leave room for what follows it.
  if (activity.backed_off && trace->counts.nodes > trace->limits.nodes / 2)
    return 0;
  return node = append_node({uint8_t(Op::INPUT), 8, 0, HAS_BYTES, 0, offset, 0, label & 0xff});
}

// `value` was loaded from `address`.
inline Sym read_labels(const void *address, Sym value) {
  const uint8_t *marks = marks_at(address);
  const uint32_t *labels = labels_at(address);
  unsigned size = (value.width + 7) / 8;
  uint64_t any = 0;
  for (unsigned i = 0; i < size; i++)
    any |= marks[i];
  if (!any)
    return value;
  Sym result{};
  // Each turn takes a run of bytes that are concrete, or are neighbours in one value.
  for (unsigned at = 0, run; at < size; at += run) {
    uint8_t mark = marks[at];
    for (run = 1; at + run < size && mark != INPUT_MARK; run++)
      if (mark ? marks[at + run] != mark + run || labels[at + run] != labels[at] : marks[at + run])
        break;
    Sym part = concrete(value.value >> 8 * at, 8 * run);
    if (uint32_t label = mark ? label_of_byte(mark, labels[at]) : 0) {
      Sym whole = symbol(label);
      unsigned low = mark == INPUT_MARK ? 0 : 8 * (mark - 1);
      if (low + part.width <= whole.width && (whole.value >> low & mask_of(part.width)) == part.value)
        part = extract(whole, low, part.width);
      else
        trace->counts.stale_labels++;
    }
    result = at ? concat(part, result) : part;
  }
  return extract(result, 0, value.width);
}

inline void write_labels(const void *address, Sym value) {
  unsigned size = (value.width + 7) / 8;
  value = resize(value, 8 * size);
  uint8_t *marks = marked_pages.add(address, value.label ? size : 0);
  for (unsigned i = 0; i < size; i++) {
    if (value.label)
      marks[i] = i + 1, labels_at(address)[i] = value.label;
    else if (marks[i])
      marks[i] = 0;
  }
}

inline void fill_labels(const void *address, Sym byte, size_t size) {
  if (!byte.label)
    return clear_labels(address, size);
  for (size_t i = 0; i < size; i++)
    write_labels(static_cast<const char *>(address) + i, byte);
}

inline Sym byte_at(const void *address) {
  return read_labels(address, concrete(*static_cast<const uint8_t *>(address), 8));
}

} // namespace symfleet
