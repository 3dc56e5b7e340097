// Confines a program with Landlock. It can read its working folder and the files among its arguments, write its
// coverage profile or SymCC's outputs, and open nothing else. This happens once, before any fork server, so a
// run pays nothing.

#define _GNU_SOURCE
#include <fcntl.h>
#include <libgen.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Every right of Landlock's first version.
#define ALL_RIGHTS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)

enum { AFL_REPLY_FD = 199 };

// Only the coverage variant has these.
__attribute__((weak)) void __llvm_profile_initialize_file(void);
__attribute__((weak)) const char *__llvm_profile_get_filename(void);

static void fail(void) {
  perror("cannot confine this program with Landlock (the option `confinement: none` builds it without)");
  _exit(EXIT_FAILURE);
}

static void allow(int rules, const char *path, uint64_t rights) {
  struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = open(path, O_PATH)};
  if (rule.parent_fd < 0) return;
  // This fails only for what Landlock leaves open anyway, such as a pipe.
  syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  close(rule.parent_fd);
}

static void allow_input(int rules, const char *path) {
  struct stat status;
  if (getenv("__AFL_SHM_ID") && fcntl(AFL_REPLY_FD, F_GETFD) != -1) {
    // A rule holds for one inode, and AFL++ makes a new input file for each run.
    allow(rules, dirname(strdupa(path)), LANDLOCK_ACCESS_FS_READ_FILE);
  } else if (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
    allow(rules, path, LANDLOCK_ACCESS_FS_READ_FILE);
  }
}

static void allow_profile(int rules) {
  __llvm_profile_initialize_file();
  const char *profile = __llvm_profile_get_filename();
  close(open(profile, O_WRONLY | O_CREAT, 0666));
  allow(rules, profile, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
}

// A real SymCC build solves in this process, and writes its results itself.
static void allow_symcc(int rules) {
  const char *outputs = getenv("SYMCC_OUTPUT_DIR"), *map = getenv("SYMCC_AFL_COVERAGE_MAP");
  if (outputs) allow(rules, outputs, LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_WRITE_FILE);
  if (map) allow(rules, map, LANDLOCK_ACCESS_FS_WRITE_FILE);
}

// 101 is the first priority open to a program. AFL++ starts its fork server at the default, the last.
__attribute__((constructor(101))) static void confine(int argc, char **argv) {
  const struct landlock_ruleset_attr handled = {.handled_access_fs = ALL_RIGHTS};
  const int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  if (rules < 0) fail();
  allow(rules, ".", LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR);
  for (int i = 1; i < argc; i++)
    if (argv[i][0] != '-') allow_input(rules, argv[i]);
  if (__llvm_profile_get_filename) allow_profile(rules);
  allow_symcc(rules);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_landlock_restrict_self, rules, 0) != 0) fail();
  close(rules);
}
