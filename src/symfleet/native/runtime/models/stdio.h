// Input through stdio. Macros such as getc_unlocked read a stream's buffer inline, so the buffer itself is
// labelled after each call that may have filled it.
#pragma once
#include "descriptors.h"

namespace symfleet {

// The newest stream that fmemopen made. Harnesses use one to hand their buffer to a parser of files.
inline struct {
  FILE *file;
  const char *bytes;
} memory_stream;

// A stream around one call that reads it.
class Stream {
public:
  explicit Stream(FILE *file) : file(file) {
    if (!trace)
      return;
    KeepErrno keep;
    in_memory = file == memory_stream.file && fileno(file) < 0;
    from_input = !in_memory && is_input(fileno(file));
    start = from_input || in_memory ? ftello(file) : -1;
  }

  FILE *const file;
  bool from_input = false, in_memory = false;
  off_t start = -1;

  // These bytes lay at `offset` in the stream.
  void label(const void *bytes, off_t offset, size_t size) const {
    if (start < 0)
      clear_labels(bytes, size);
    else
      from_input ? label_input(bytes, offset, size) : copy_labels(bytes, memory_stream.bytes + offset, size);
  }

  size_t consumed() const {
    KeepErrno keep;
    return start < 0 ? 0 : ftello(file) - start;
  }

  ~Stream() {
    constexpr int IN_BACKUP = 0x100; // glibc's flag for reading what ungetc pushed back
    char *next = file->_IO_read_ptr;
    if (!trace || next >= file->_IO_read_end || file->_flags & IN_BACKUP)
      return;
    off_t offset = start + consumed();
    bool current = from_input && *marks_at(next) == INPUT_MARK && *labels_at(next) >> 8 == offset &&
                   *marks_at(file->_IO_read_end - 1);
    if (!current)
      label(file->_IO_read_base, offset - (next - file->_IO_read_base),
            file->_IO_read_end - file->_IO_read_base);
  }
};

// `advances` is false for __underflow, which only looks.
template <class Read> int read_character(Call &call, FILE *file, bool advances, Read read) {
  const char *buffered = file->_IO_read_ptr;
  off_t offset = -1;
  uint8_t byte;
  int c;
  if (buffered < file->_IO_read_end && advances) {
    byte = c = read();
    copy_labels(&byte, buffered, 1);
  } else {
    Stream stream(file);
    byte = c = read();
    stream.label(&byte, stream.start, c != EOF);
    if (c == EOF && stream.from_input)
      offset = stream.start, has_input = true;
  }
  if (!has_input)
    return c;
  if (c != EOF && *marks_at(&byte) == INPUT_MARK)
    offset = *labels_at(&byte) >> 8;
  Sym value = c == EOF ? concrete(c, 32) : byte_at(&byte);
  clear_labels(&byte, 1);
  BackOff back_off(call.site);
  if (offset >= 0)
    call.decide(concrete(offset, 64) < input_length());
  return call.returns(c, value);
}

inline int pushed_back(Call &call, int c, FILE *file) {
  Sym value = call.take(0, c);
  if ((c = ungetc(c, file)) != EOF && (value.label || !*marks_at(file->_IO_read_ptr)))
    write_labels(file->_IO_read_ptr, extract(value, 0, 8));
  return call.returns(c, value);
}

// The size and the count are arguments `first` and `first + 1`.
template <class Read>
size_t read_items(Call &call, void *to, size_t size, size_t count, unsigned first, FILE *file, Read read) {
  Stream stream(file);
  size_t got = read();
  stream.label(to, stream.start, stream.start < 0 ? got * size : stream.consumed());
  if (!stream.from_input)
    return got;
  has_input = true;
  Sym each = call.take(first, size), items = call.take(first + 1, count);
  return call.returns_built(got, [&] {
    Sym left = bytes_left(call, stream.start, each * items);
    return got == count ? items : size == 1 ? left : binary(Op::UDIV, 64, left, concrete(size, 64));
  });
}

// Labels a line of `size` bytes, and records where it did and did not end.
inline void follow_line(Call &call, const Stream &stream, char *line, size_t size, int delimiter,
                        bool hit_end) {
  if (size)
    stream.label(line, stream.start, size), clear_labels(line + size, 1);
  if (stream.start < 0)
    return;
  BackOff back_off(call.site);
  if (stream.from_input)
    call.decide(input_length() < stream.start + size + hit_end, 1);
  for (size_t i = 0; i < size; i++) {
    if (i == MAX_MODELLED_BYTES)
      i = size - 1;
    call.decide(equal(byte_at(line + i), delimiter));
  }
}

template <class Read> char *read_line(Call &call, FILE *file, Read read) {
  Stream stream(file);
  char *line = read();
  if (trace)
    follow_line(call, stream, line,
                !line              ? 0
                : stream.start < 0 ? strlen(line)
                                   : stream.consumed(),
                '\n', feof(file));
  return line;
}

inline ssize_t read_delimited(Call &call, char **line, size_t *room, int delimiter, FILE *file) {
  Stream stream(file);
  ssize_t size = getdelim(line, room, delimiter, file);
  if (trace && line)
    follow_line(call, stream, *line, size < 0 ? 0 : size, delimiter, feof(file));
  return size;
}

// A seek may fill the buffer.
template <class Seek> int moved(Call &call, FILE *file, int whence, Seek seek) {
  Stream stream(file);
  if (stream.from_input && whence != SEEK_CUR)
    sought_from_end = whence == SEEK_END;
  return seek();
}

inline FILE *opened_in_memory(Call &call, FILE *file, void *bytes) {
  memory_stream = {bytes ? file : nullptr, static_cast<char *>(bytes)};
  return file;
}

OPTIONAL(int, __underflow, (FILE *))
OPTIONAL(size_t, __fread_chk, (void *, size_t, size_t, size_t, FILE *))
OPTIONAL(size_t, __fread_unlocked_chk, (void *, size_t, size_t, size_t, FILE *))
OPTIONAL(char *, __fgets_chk, (char *, size_t, int, FILE *))
OPTIONAL(char *, __fgets_unlocked_chk, (char *, size_t, int, FILE *))

#define READ_MODELS(unlocked)                                                                                \
  MODEL(int, getc##unlocked, (FILE * f), read_character(call, f, true, [&] { return getc##unlocked(f); }))   \
  MODEL(int, fgetc##unlocked, (FILE * f), read_character(call, f, true, [&] { return getc##unlocked(f); }))  \
  MODEL(int, getchar##unlocked, (), read_character(call, stdin, true, getchar##unlocked))                    \
  MODEL(size_t, fread##unlocked, (void *to, size_t size, size_t n, FILE *f),                                 \
        read_items(call, to, size, n, 1, f, [&] { return fread##unlocked(to, size, n, f); }))                \
  MODEL(size_t, __fread##unlocked##_chk, (void *to, size_t room, size_t size, size_t n, FILE *f),            \
        read_items(call, to, size, n, 2, f,                                                                  \
                   [&] { return real___fread##unlocked##_chk(to, room, size, n, f); }))                      \
  MODEL(char *, fgets##unlocked, (char *to, int n, FILE *f),                                                 \
        read_line(call, f, [&] { return fgets##unlocked(to, n, f); }))                                       \
  MODEL(char *, __fgets##unlocked##_chk, (char *to, size_t room, int n, FILE *f),                            \
        read_line(call, f, [&] { return real___fgets##unlocked##_chk(to, room, n, f); }))
READ_MODELS()
READ_MODELS(_unlocked)
MODEL(int, _IO_getc, (FILE * f), read_character(call, f, true, [&] { return getc(f); }))
MODEL(int, __uflow, (FILE * f), read_character(call, f, true, [&] { return __uflow(f); }))
MODEL(int, __underflow, (FILE * f), read_character(call, f, false, [&] { return real___underflow(f); }))
MODEL(int, ungetc, (int c, FILE *f), pushed_back(call, c, f))
MODEL(ssize_t, getline, (char **line, size_t *room, FILE *f), read_delimited(call, line, room, '\n', f))
MODEL(ssize_t, getdelim, (char **line, size_t *room, int end, FILE *f),
      read_delimited(call, line, room, end, f))
MODEL(ssize_t, __getdelim, (char **line, size_t *room, int end, FILE *f),
      read_delimited(call, line, room, end, f))
MODEL(FILE *, fmemopen, (void *bytes, size_t n, const char *mode),
      opened_in_memory(call, fmemopen(bytes, n, mode), bytes))

#define SEEK_MODELS(suffix)                                                                                  \
  MODEL(int, fseek##suffix, (FILE * f, off_t by, int whence),                                                \
        moved(call, f, whence, [&] { return fseeko(f, by, whence); }))                                       \
  MODEL(off_t, ftell##suffix, (FILE * f), told(call, ftello(f), f->_fileno))
SEEK_MODELS()
SEEK_MODELS(o)
SEEK_MODELS(o64)
MODEL(int, fsetpos, (FILE * f, const fpos_t *place),
      moved(call, f, SEEK_SET, [&] { return fsetpos(f, place); }))
MODEL(int, fsetpos64, (FILE * f, const fpos_t *place),
      moved(call, f, SEEK_SET, [&] { return fsetpos(f, place); }))
MODEL(void, rewind, (FILE * f), void(moved(call, f, SEEK_SET, [&] { return rewind(f), 0; })))

} // namespace symfleet
