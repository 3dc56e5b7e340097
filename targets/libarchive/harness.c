// Reads every entry of an archive from memory, in any format that libarchive knows.

#include <archive.h>
#include <archive_entry.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

// A small archive can describe endless entries and data, which take the same paths again.
enum { MAX_ENTRIES = 64, MAX_BLOCKS = 256, MAX_DATA_BYTES = 1 << 18 };

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  // Entries' dates go through mktime, which otherwise asks the file system for the zone at each call.
  setenv("TZ", "UTC0", 1);
  tzset();
  return 0;
}

static void read_entries(struct archive *archive) {
  size_t bytes = 0;
  int blocks = 0;
  for (int entries = 0; entries < MAX_ENTRIES; entries++) {
    struct archive_entry *entry;
    int status = archive_read_next_header(archive, &entry);
    if (status == ARCHIVE_EOF || status == ARCHIVE_FATAL) return;
    if (status == ARCHIVE_RETRY) continue;
    archive_entry_pathname(entry);
    archive_entry_symlink(entry);
    archive_entry_strmode(entry);
    // Blocks, unlike archive_read_data, leave the holes of a sparse file unfilled.
    const void *block;
    size_t size;
    int64_t offset;
    while ((status = archive_read_data_block(archive, &block, &size, &offset)) == ARCHIVE_OK) {
      bytes += size;
      if (bytes > MAX_DATA_BYTES || ++blocks > MAX_BLOCKS) return;
    }
    if (status == ARCHIVE_FATAL) return;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct archive *archive = archive_read_new();
  // Not archive_read_support_filter_all: it runs an external program for each filter that is not built in.
  archive_read_support_filter_compress(archive);
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_rpm(archive);
  archive_read_support_filter_uu(archive);
  archive_read_support_format_all(archive);
  if (archive_read_open_memory(archive, (void *)data, size) == ARCHIVE_OK) read_entries(archive);
  archive_read_free(archive);
  return 0;
}
