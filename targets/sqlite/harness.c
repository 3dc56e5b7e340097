// Runs the input as an SQL script on a new database in memory.

#include <sqlite3.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE_BYTES = 1 << 16, MAX_PATTERN_BYTES = 100, MAX_HEAP_BYTES = 1 << 25, MAX_PROGRAM_STEPS = 25000 };
// A script may run for MAX_TICKS ticks of TICK_STEPS steps of the virtual machine.
enum { TICK_STEPS = 100, MAX_TICKS = 200 };

// SQLite reaches files, the clock and entropy only through a VFS. This one has none of the three, so
// ATTACH and VACUUM INTO fail on any file, and every run of a script is the same.
static int open_nothing(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
  file->pMethods = NULL;
  return SQLITE_CANTOPEN;
}

static int delete_nothing(sqlite3_vfs *vfs, const char *name, int sync) { return SQLITE_OK; }

static int find_nothing(sqlite3_vfs *vfs, const char *name, int flags, int *found) {
  *found = 0;
  return SQLITE_OK;
}

static int same_name(sqlite3_vfs *vfs, const char *name, int size, char *out) {
  sqlite3_snprintf(size, out, "%s", name);
  return SQLITE_OK;
}

static int fixed_entropy(sqlite3_vfs *vfs, int size, char *out) {
  memset(out, 0, (size_t)size);
  return size;
}

static int skip_sleep(sqlite3_vfs *vfs, int microseconds) { return microseconds; }

static int fixed_time(sqlite3_vfs *vfs, double *julian_day) {
  *julian_day = 2459106.0;
  return SQLITE_OK;
}

static sqlite3_vfs sealed_vfs = {
    .iVersion = 1,
    .szOsFile = sizeof(sqlite3_file),
    .mxPathname = 512,
    .zName = "sealed",
    .xOpen = open_nothing,
    .xDelete = delete_nothing,
    .xAccess = find_nothing,
    .xFullPathname = same_name,
    .xRandomness = fixed_entropy,
    .xSleep = skip_sleep,
    .xCurrentTime = fixed_time,
};

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (sqlite3_vfs *vfs; (vfs = sqlite3_vfs_find(NULL));) sqlite3_vfs_unregister(vfs);
  sqlite3_vfs_register(&sealed_vfs, 1);
#if SQLITE_VERSION_NUMBER >= 3031000
  sqlite3_hard_heap_limit64(MAX_HEAP_BYTES);
#endif
  return 0;
}

// These pragmas change the whole process, and so the inputs that follow.
static int refuse_global_pragmas(void *unused, int action, const char *name, const char *value,
                                 const char *database, const char *trigger) {
  if (action != SQLITE_PRAGMA) return SQLITE_OK;
  const int global = !sqlite3_stricmp(name, "hard_heap_limit") || !sqlite3_stricmp(name, "soft_heap_limit") ||
                     !sqlite3_stricmp(name, "temp_store_directory");
  return global ? SQLITE_DENY : SQLITE_OK;
}

static int out_of_ticks(void *ticks) { return ++*(int *)ticks > MAX_TICKS; }

static void run_script(sqlite3 *database, const char *script) {
  int ticks = 0;
  sqlite3_progress_handler(database, TICK_STEPS, out_of_ticks, &ticks);
  sqlite3_stmt *statement;
  while (*script && ticks <= MAX_TICKS &&
         sqlite3_prepare_v2(database, script, -1, &statement, &script) == SQLITE_OK) {
    while (sqlite3_step(statement) == SQLITE_ROW)
      for (int i = 0; i < sqlite3_column_count(statement); i++) sqlite3_column_text(statement, i);
    sqlite3_finalize(statement);
  }
  sqlite3_progress_handler(database, 0, NULL, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *script = malloc(size + 1);
  memcpy(script, data, size);
  script[size] = '\0';
  // Asking for no bytes starts the random sequence again.
  sqlite3_randomness(0, NULL);
  sqlite3 *database;
  if (sqlite3_open(":memory:", &database) == SQLITE_OK) {
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    sqlite3_limit(database, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_PATTERN_BYTES);
    sqlite3_limit(database, SQLITE_LIMIT_VDBE_OP, MAX_PROGRAM_STEPS);
    sqlite3_set_authorizer(database, refuse_global_pragmas, NULL);
    run_script(database, script);
  }
  sqlite3_close(database);
  free(script);
  return 0;
}
