// Input through file descriptors: reads, seeks, maps and sizes.
#pragma once
#include "../input.h"
#include "memory.h"
#include <fcntl.h>
#include <sys/uio.h>

namespace symfleet {

// How many of `wanted` bytes the input has from `offset` on. A program that asks for just what is left, as
// after fstat, then follows the input as it grows.
inline Sym bytes_left(Call &call, uint64_t offset, Sym wanted) {
  Sym length = input_length();
  pin_unless_length(wanted, call.site);
  if (!call.decide(length < wanted + offset))
    return wanted;
  return call.decide(concrete(offset, 64) < length, 1) ? length - offset : concrete(0, 64);
}

inline off_t position_of(int fd) {
  KeepErrno keep;
  return lseek(fd, 0, SEEK_CUR);
}

constexpr off_t HERE = -1;

inline ssize_t read_into(Call &call, ssize_t got, int fd, const iovec *parts, int count, off_t offset,
                         Sym wanted) {
  if (got < 0 || !trace)
    return got;
  bool from_input = is_input(fd);
  if (from_input && offset == HERE)
    offset = position_of(fd) - got;
  size_t done = 0;
  for (int i = 0; i < count && done < size_t(got); i++) {
    size_t size = at_most(parts[i].iov_len, got - done);
    from_input ? label_input(parts[i].iov_base, offset + done, size) : clear_labels(parts[i].iov_base, size);
    done += size;
  }
  return from_input ? call.returns_built(got, [&] { return bytes_left(call, offset, wanted); }) : got;
}

inline ssize_t read_block(Call &call, ssize_t got, int fd, void *to, size_t size, off_t offset) {
  iovec part{to, size};
  has_input |= got == 0 && is_input(fd);
  return read_into(call, got, fd, &part, 1, offset, call.take(2, size));
}

inline ssize_t read_parts(Call &call, ssize_t got, int fd, const iovec *parts, int count, off_t offset) {
  size_t size = 0;
  for (int i = 0; got >= 0 && i < count; i++)
    size += parts[i].iov_len;
  return read_into(call, got, fd, parts, count, offset, concrete(size, 64));
}

inline void *labelled_map(Call &call, void *start, size_t size, int access, int flags, int fd, off_t offset) {
  call.allocates = true;
  if (start == MAP_FAILED)
    return start;
  clear_labels(start, size);
  if (!(flags & MAP_ANONYMOUS) && access & PROT_READ && is_input(fd) && offset < input_file.st_size)
    label_input(start, offset, at_most(size, input_file.st_size - offset));
  return start;
}

// Whether the last seek in the input went by its end. A position is then a matter of its length.
inline bool sought_from_end;

inline off_t told(Call &call, off_t position, int fd) {
  if (position < 0 || !sought_from_end || !is_input(fd))
    return position;
  return call.returns(position, input_length() + (position - input_file.st_size));
}

inline off_t sought(Call &call, off_t position, int fd, int whence) {
  if (whence != SEEK_CUR && is_input(fd))
    sought_from_end = whence == SEEK_END;
  return told(call, position, fd);
}

inline int described(int failure, struct stat *file) {
  if (failure)
    return failure;
  clear_labels(file, sizeof *file);
  if (is_input(*file))
    write_labels(&file->st_size, input_length());
  return 0;
}

OPTIONAL(ssize_t, __read_chk, (int, void *, size_t, size_t))
OPTIONAL(ssize_t, __pread_chk, (int, void *, size_t, off_t, size_t))

MODEL(ssize_t, read, (int fd, void *to, size_t n), read_block(call, read(fd, to, n), fd, to, n, HERE))
MODEL(ssize_t, __read_chk, (int fd, void *to, size_t n, size_t room),
      read_block(call, real___read_chk(fd, to, n, room), fd, to, n, HERE))
MODEL(ssize_t, readv, (int fd, const iovec *parts, int n),
      read_parts(call, readv(fd, parts, n), fd, parts, n, HERE))

// On this platform the 64-bit functions are the plain ones.
#define POSITIONED_MODELS(bits)                                                                              \
  MODEL(ssize_t, pread##bits, (int fd, void *to, size_t n, off_t at),                                        \
        read_block(call, pread(fd, to, n, at), fd, to, n, at))                                               \
  MODEL(ssize_t, __pread##bits##_chk, (int fd, void *to, size_t n, off_t at, size_t room),                   \
        read_block(call, real___pread_chk(fd, to, n, at, room), fd, to, n, at))                              \
  MODEL(ssize_t, preadv##bits, (int fd, const iovec *parts, int n, off_t at),                                \
        read_parts(call, preadv(fd, parts, n, at), fd, parts, n, at))                                        \
  MODEL(void *, mmap##bits, (void *hint, size_t n, int access, int flags, int fd, off_t at),                 \
        labelled_map(call, mmap(hint, n, access, flags, fd, at), n, access, flags, fd, at))                  \
  MODEL(off_t, lseek##bits, (int fd, off_t by, int whence), sought(call, lseek(fd, by, whence), fd, whence)) \
  MODEL(int, fstat##bits, (int fd, struct stat *file), described(fstat(fd, file), file))                     \
  MODEL(int, stat##bits, (const char *path, struct stat *file), described(stat(path, file), file))           \
  MODEL(int, lstat##bits, (const char *path, struct stat *file), described(lstat(path, file), file))         \
  MODEL(int, fstatat##bits, (int fd, const char *path, struct stat *file, int flags),                        \
        described(fstatat(fd, path, file, flags), file))
POSITIONED_MODELS()
POSITIONED_MODELS(64)
MODEL(int, munmap, (void *start, size_t n), call.allocates = true, cleared(munmap(start, n), start, n))

} // namespace symfleet
