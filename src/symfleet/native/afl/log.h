// An append-only file of finds, which channel/log.py also writes. Nobody takes a lock, so a reader or a
// writer that is paused or killed holds nobody up.
#pragma once

#include "basics.h"

enum { LOG_MAGIC = 0x31434653 }; // "SFC1": the last letter is the format.
enum { USE_HINTS = 1, USE_PINNED_HAVOC = 2 };
enum { MAX_OFFSETS = 64, POLL_MILLISECONDS = 8 };

// It is followed by `offsets` 32-bit offsets, and then by the input.
typedef struct {
  uint32_t magic, size, id;
  uint16_t uses, offsets;
  char source[40];
} Header;

typedef struct {
  Header header;
  uint32_t offsets[MAX_OFFSETS]; // Of the solved bytes, ascending.
  Bytes input;
} Find;

typedef struct {
  const char *name;
  int file;
  off_t position;
  uint64_t caught_up; // When it last had nothing more to read.
  bool has_next;
  Find next;
} Log;

static void log_append(const char *folder, const Log *log, const char *source, uint32_t id, Bytes input) {
  Header header = {.magic = LOG_MAGIC, .size = input.size, .id = id};
  snprintf(header.source, sizeof header.source, "%s", source);
  struct iovec parts[] = {{&header, sizeof header}, {input.data, input.size}};
  int file = open_in(folder, log->name, O_WRONLY | O_APPEND);
  if (file < 0)
    return;
  // If this fails, the find still travels by AFL++'s own sync.
  (void)!writev(file, parts, 2);
  close(file);
}

static bool read_record(Log *log) {
  Find *find = &log->next;
  Header *header = &find->header;
  if (pread(log->file, header, sizeof *header, log->position) != sizeof *header)
    return false;
  if (header->magic != LOG_MAGIC || !header->size || header->size > MAX_INPUT_BYTES ||
      header->offsets > MAX_OFFSETS) {
    // A write was cut short, and where the next record begins is lost.
    log->position = lseek(log->file, 0, SEEK_END);
    return false;
  }
  header->source[sizeof header->source - 1] = 0;
  resize(&find->input, header->size);
  struct iovec parts[] = {{find->offsets, header->offsets * sizeof *find->offsets},
                          {find->input.data, header->size}};
  ssize_t rest = parts[0].iov_len + parts[1].iov_len;
  if (preadv(log->file, parts, 2, log->position + sizeof *header) != rest)
    return false;
  log->position += sizeof *header + rest;
  for (unsigned i = 0; i < header->offsets; i++)
    if (find->offsets[i] >= header->size || (i && find->offsets[i] <= find->offsets[i - 1]))
      header->offsets = i;
  return true;
}

// Whether `next` holds a find that does not come from `own_name`.
static bool log_poll(Log *log, const char *folder, const char *own_name, uint64_t now) {
  if (log->has_next || now - log->caught_up < POLL_MILLISECONDS)
    return log->has_next;
  if (log->file < 0) {
    log->file = open_in(folder, log->name, O_RDONLY);
    log->position = 0;
  }
  while (log->file >= 0 && read_record(log))
    if (strcmp(log->next.header.source, own_name))
      return log->has_next = true;
  // A full log is replaced by an empty one, and a campaign that ends removes it.
  struct stat status;
  if (log->file >= 0 && (fstat(log->file, &status) || !status.st_nlink)) {
    close(log->file);
    log->file = -1;
  }
  log->caught_up = now;
  return false;
}
