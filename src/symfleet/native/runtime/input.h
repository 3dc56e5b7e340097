// Which file is the input, and its length. A file is known by its inode, so any path, link or copy of a
// descriptor leads to it.
#pragma once
#include "shadow.h"
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

namespace symfleet {

inline struct stat input_file;
inline const char *input_path;
inline uint32_t length_label;

inline bool is_input(const struct stat &file) {
  return input_file.st_ino && file.st_ino == input_file.st_ino && file.st_dev == input_file.st_dev;
}

inline bool is_input(int fd) {
  KeepErrno keep;
  struct stat file;
  if (!input_file.st_ino || fstat(fd, &file))
    return false;
  if (is_input(file))
    return true;
  if (!has_input) {
    char link[32], path[sizeof(Note::text)] = {};
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) > 0)
      note(NoteKind::OTHER_FILE, fd ? path : "standard input");
  }
  return false;
}

inline Sym input_length() {
  has_input = true;
  if (!length_label)
    length_label = append_node({uint8_t(Op::LENGTH), 64, 0, 0, 0, 0, 0, uint64_t(input_file.st_size)});
  return {uint64_t(input_file.st_size), length_label, 64};
}

inline void open_input(const char *path) {
  KeepErrno keep;
  input_path = path, length_label = 0;
  if (path && (strcmp(path, "-") ? stat(path, &input_file) : fstat(0, &input_file)))
    input_file = {};
}

} // namespace symfleet

// SymCC's interface for input that is already in memory. Regions follow one another in the outputs.
extern "C" void symcc_make_symbolic(const void *start, size_t size) {
  using namespace symfleet;
  if (!trace || input_path)
    return;
  uint64_t &used = trace->counts.memory_input_bytes;
  size = size < MAX_INPUT_BYTES - used ? size : MAX_INPUT_BYTES - used;
  memcpy(trace->memory_input + used, start, size);
  label_input(start, used, size);
  used += size;
}
