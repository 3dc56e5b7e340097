#include "puzzle.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utmpx.h>

static char b[64];
// Hidden from the optimiser, so that _FORTIFY_SOURCE leaves its checks in.
static volatile size_t eight = 8;
static int descriptor(void) { return open(path, O_RDONLY); }
static FILE *stream(void) { return fopen(path, "rb"); }
#define FOUR_TIMES(next) ({ uint32_t value = 0; for (int i = 0; i < 4; i++) value = value << 8 | (next & 255); value; })

READER(read) { read(descriptor(), b, eight); WIN_IF(word(b + 4) == MAGIC); }
READER(copied_descriptor) { int fd = descriptor(); read(fd, b, 3); dup2(dup(fd), 77); read(77, b, 4); WIN_IF(word(b) == MAGIC); }
READER(pread) { pread(descriptor(), b, eight, 9); WIN_IF(word(b) == MAGIC); }
READER(readv) { struct iovec parts[] = {{b + 2, 2}, {b, 2}}; readv(descriptor(), parts, 2); WIN_IF(word(b) == MAGIC); }
READER(preadv) { struct iovec parts[] = {{b + 2, 2}, {b, 2}}; preadv(descriptor(), parts, 2, 5); WIN_IF(word(b) == MAGIC); }
READER(lseek) { int fd = descriptor(); lseek(fd, -6, SEEK_END); read(fd, b, 4); WIN_IF(word(b) == MAGIC); }
READER(mmap) { WIN_IF(word((char *)mmap(0, 16, PROT_READ, MAP_PRIVATE, descriptor(), 0) + 7) == MAGIC); }
READER(other_path) { char link[64]; sprintf(link, "/proc/self/fd/%d", descriptor()); read(open(link, O_RDONLY), b, 4); WIN_IF(word(b) == MAGIC); }
READER(fread) { FILE *f = stream(); fread(b, 1, 3, f); fread(b, 2, eight, f); WIN_IF(word(b) == MAGIC); }
READER(fread_unlocked) { fread_unlocked(b, 1, eight, stream()); WIN_IF(word(b) == MAGIC); }
READER(fdopen) { int fd = descriptor(); read(fd, b, 2); fread(b, 4, 1, fdopen(fd, "r")); WIN_IF(word(b) == MAGIC); }
READER(fgetc) { FILE *f = stream(); WIN_IF(FOUR_TIMES(fgetc(f)) == MAGIC); }
READER(getc_unlocked) { FILE *f = stream(); WIN_IF(FOUR_TIMES(getc_unlocked(f)) == MAGIC); }
READER(inline_after_fread) { FILE *f = stream(); fread(b, 1, 5, f); WIN_IF(FOUR_TIMES(getc_unlocked(f)) == MAGIC); }
READER(unbuffered) { FILE *f = stream(); setvbuf(f, 0, _IONBF, 0); WIN_IF(FOUR_TIMES(getc(f)) == MAGIC); }
READER(ungetc) { FILE *f = stream(); ungetc(getc(f), f); WIN_IF(FOUR_TIMES(getc(f)) == MAGIC); }
READER(freopen) { freopen(path, "r", stdin); WIN_IF(FOUR_TIMES(getchar()) == MAGIC); }
READER(fseek) { FILE *f = stream(); getc(f); fseek(f, 11, SEEK_SET); WIN_IF(FOUR_TIMES(getc_unlocked(f)) == MAGIC); }
READER(rewind) { FILE *f = stream(); fread(b, 1, 64, f); rewind(f); WIN_IF(FOUR_TIMES(getc(f)) == MAGIC); }
READER(fgets) { FILE *f = stream(); fgets(b, 3, f); fgets(b, eight, f); WIN_IF(word(b) == MAGIC); }
READER(fgets_unlocked) { fgets_unlocked(b, eight, stream()); WIN_IF(word(b) == MAGIC); }
READER(getline) { char *line = 0; size_t room; WIN_IF(getline(&line, &room, stream()) == 6 && !strcmp(line, "hello\n")); }
READER(getdelim) { char *line = 0; size_t room; WIN_IF(getdelim(&line, &room, ';', stream()) > 4 && word(line) == MAGIC); }
READER(fscanf) { int number; WIN_IF(fscanf(stream(), "%5d%3s", &number, b) == 2 && number == 31337 && !strcmp(b, "abc")); }
READER(scanf) { unsigned number; freopen(path, "r", stdin); WIN_IF(scanf("key=%8x", &number) == 1 && number == MAGIC); }
PUZZLE(fmemopen) { FILE *f = fmemopen(in, 16, "r"); fread(b, 1, 2, f); WIN_IF(FOUR_TIMES(getc(f)) == MAGIC); }
READER(utmp) { utmpxname(path); setutxent(); getutxent(); struct utmpx *record = getutxent(); WIN_IF(record && record->ut_pid == MAGIC); }

READER(grows_by_read) { static char big[4096]; WIN_IF(read(descriptor(), big, sizeof big) == 1234 && word(big + 1230) == MAGIC); }
READER(shrinks_by_fread) { WIN_IF(fread(b, 1, sizeof b, stream()) == 7); }
READER(length_by_stat) { struct stat file; stat(path, &file); WIN_IF(file.st_size == 5000); }
READER(length_by_ftell) { FILE *f = stream(); fseek(f, 0, SEEK_END); WIN_IF(ftell(f) * 3 == 999); }
