// Look-ups. A load whose address depends on the input becomes a LOOKUP node over a copy of the table, and so
// does a switch.
#pragma once
#include "shadow.h"
#include <sys/uio.h>
#include <unistd.h>

namespace symfleet {

struct Table {
  uint64_t base;
  uint32_t shape, row, count, copies;
};

inline Table known_tables[256];

inline Table &table_slot(uint64_t base, uint32_t shape) {
  Table &slot = known_tables[mix(base, shape) % 256];
  if (slot.base != base || slot.shape != shape)
    slot = {base, shape, 0, 0, 0};
  return slot;
}

template <class Entry> bool publish(Table &table, uint32_t count, Entry entry) {
  uint32_t row = reserve(trace->counts.rows, count + 1, MAX_TABLE_ROWS);
  if (row == MAX_TABLE_ROWS)
    return false;
  uint64_t digest = count;
  for (uint32_t i = 0; i < count; i++) {
    Row &written = mapped(trace->rows[row + 1 + i]) = entry(i);
    digest = mix(mix(digest, written.key), written.value);
  }
  trace->rows[row] = {digest, 0};
  table.row = row, table.count = count, table.copies++;
  return true;
}

// `rows` is the number of cases, then the cases in order.
inline Sym successor_of(Sym key, const Row *rows) {
  if (!key.label || activity.backed_off)
    return concrete(0, 32);
  Table &table = table_slot(uint64_t(rows), 0);
  if (!table.copies && !publish(table, rows[0].key, [&](uint32_t i) { return rows[1 + i]; }))
    return concrete(0, 32);
  uint64_t successor = 0;
  for (uint32_t i = 1; i <= table.count && rows[i].key <= key.value; i++)
    successor = rows[i].key == key.value ? rows[i].value : 0;
  return make(Op::LOOKUP, 32, successor, &key, 1, table.row, table.count);
}

// No value of `a` is above this.
inline uint64_t upper_bound(Sym a, unsigned depth = 6) {
  uint64_t most = mask_of(a.width);
  if (!a.label || !depth)
    return a.label ? most : a.value;
  auto left = [&] { return upper_bound(first(a), depth - 1); };
  auto right = [&] { return upper_bound(second(a), depth - 1); };
  auto least = [](uint64_t x, uint64_t y) { return x < y ? x : y; };
  uint64_t bound;
  switch (Op(node_of(a.label).op)) {
  case Op::ZEXT: return left();
  case Op::SEXT: return (bound = left()) <= mask_of(first(a).width) / 2 ? bound : most;
  case Op::EXTRACT: return least(left() >> node_of(a.label).b, most);
  case Op::AND: return least(left(), right());
  case Op::UREM: return has_constant(a, Op::UREM) && second(a).value ? second(a).value - 1 : most;
  case Op::LSHR: return second(a).label ? left() : left() >> least(second(a).value, 63);
  case Op::OR:
  case Op::XOR: return mask_of(64 - __builtin_clzll(left() | right() | 1));
  case Op::ADD: return __builtin_add_overflow(left(), right(), &bound) ? most : least(bound, most);
  default: return most;
  }
}

// `value` was loaded from `address`, where nothing is labelled. The label is 0 if that is no table.
inline Sym look_up(Sym address, Sym value, bool is_pointer, uint32_t site) {
  constexpr uint64_t USUAL_ENTRIES = 256, MAX_ENTRIES = 1024, MAX_STRIDE = 64, MAX_COPIES = 4;
  Sym key = offset_of(address);
  if (activity.backed_off || node_of(key.label).flags & DECIDED || !(node_of(key.label).flags & HAS_BYTES) ||
      (is_pointer && node_of(key.label).depth > MAX_PINNED_DEPTH))
    return value;
  uint64_t stride = 1, size = (value.width + 7) / 8;
  if (has_constant(key, Op::MUL) || has_constant(key, Op::SHL)) {
    stride = is(key, Op::MUL) ? second(key).value : 1ull << second(key).value % 64;
    key = first(key);
  }
  // The tables of <ctype.h> take a signed char.
  bool signed_byte = is(key, Op::SEXT) && first(key).width == 8;
  if (signed_byte)
    key = resize(first(key) + 128, 64);
  uint64_t bound = upper_bound(key), count = bound < MAX_ENTRIES ? bound + 1 : USUAL_ENTRIES;
  if (!key.label || key.value >= count || stride > MAX_STRIDE || stride < size)
    return value;
  uint64_t base = address.value - key.value * stride;
  Table &table = table_slot(base, count << 16 | stride << 8 | value.width);
  // A table that keeps changing is not worth following.
  if (key.value >= table.count || trace->rows[table.row + 1 + key.value].value != value.value) {
    if (table.copies >= MAX_COPIES)
      return value;
    // The table may end before the index does, and unreadable memory may follow. The kernel copies what it
    // can.
    static uint8_t copy[MAX_ENTRIES * MAX_STRIDE];
    KeepErrno keep;
    iovec to{copy, count * stride}, from{reinterpret_cast<void *>(base), count * stride};
    ssize_t readable = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
    if (readable < ssize_t(key.value * stride + size))
      return table.copies++, value;
    auto entry = [&](uint32_t i) {
      Row row{i, 0};
      memcpy(&row.value, copy + i * stride, size);
      row.value &= mask_of(value.width);
      return row;
    };
    if (entry(key.value).value != value.value || !publish(table, (readable - size) / stride + 1, entry))
      return value;
  }
  if (bound >= table.count)
    record(EventKind::PIN, key < table.count, site);
  return make(Op::LOOKUP, value.width, value.value, &key, 1, table.row, table.count);
}

inline Sym load(Sym address, Sym value, bool is_pointer, uint32_t site) {
  auto *memory = reinterpret_cast<const void *>(address.value);
  if (address.label && !has_labels(memory, (value.width + 7) / 8))
    if (Sym entry = look_up(address, value, is_pointer, site); entry.label)
      return entry;
  pin(address, site);
  return read_labels(memory, value);
}

} // namespace symfleet
