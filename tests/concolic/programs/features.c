#include "puzzle.h"
#include <unistd.h>

// Compares in a loop that stops at the first mismatch, as most hand-written parsers do.
APART static int same(const char *a, const char *b, int count) { while (count && *a == *b) a++, b++, count--; return !count; }
PUZZLE(magic_loop) { WIN_IF(same(in + 3, "correct horse", 13)); }
PUZZLE(magic_then_hang) { WIN_IF(same(in + 3, "correct horse", 13)); pause(); }
PUZZLE(magic_chain) { volatile char *b = in; WIN_IF(b[0] == 'u' && b[1] == 's' && b[2] == 't' && b[3] == 'a' && b[4] == 'r'); }

// No comparison hides the next, but only all of them together win. The count is hidden from the solver.
static volatile int score;
APART static void point(void) { score++; }
PUZZLE(scored_bytes) { for (int i = 0; i < 6; i++) if (in[i] == "secret"[i]) point(); WIN_IF(score == 6); }
PUZZLE(scored_fields) { if (word(in) == MAGIC) point(); if (word(in + 40) == ~MAGIC) point(); WIN_IF(score == 2); }
PUZZLE(far_fields) { if (word(in) == MAGIC) point(); if (word(in + 200) == ~MAGIC) point(); WIN_IF(score == 2); }

// The first word, copied out as a lexer would, and what follows it.
static char token[256];
static const char *first_word(void) { int n = 0; while (in[n] > ' ') token[n] = in[n], n++; return in + n; }
PUZZLE(longer_keyword) { const char *rest = first_word(); WIN_IF(!strcmp(token, "transaction") && word(rest) == word(" end")); }
PUZZLE(longer_token) { const char *rest = first_word(); WIN_IF(strlen(token) == 21 && word(rest) == word(" end")); }
PUZZLE(inserted_needle) { first_word(); WIN_IF(strstr(token, "haystack")); }

// a64l has no model, so only a dictionary or luck gets past it.
PUZZLE(token) { if (in[4] == 'k') WIN_IF(a64l(in + 4) == a64l("keyword")); }
PUZZLE(wide_range) { uint32_t x = word(in); if (x > 0xf0000000) { char text[16]; sprintf(text, "%u", x); WIN_IF(text[9] != '1' && text[9] != '5'); } }
PUZZLE(two_gates) { if (word(in) == MAGIC) getpid(); if (word(in + 8) == MAGIC) getppid(); if (in[20] == 'x') getuid(); }
PUZZLE(contradiction) { volatile uint32_t x = word(in); if (x < 0x40000000 && x == MAGIC) getpid(); if (in[9] == 'x') getuid(); }

// The constants make the seed pass.
APART static uint32_t sum(const char *text) { uint32_t value = 0; for (int i = 0; i < 32; i++) value = value * 33 ^ text[i]; return value; }
APART static int sums_up(void) { return word(in + 40) == (sum(in + 8) ^ sum("01234567012345670123456701234567") ^ word("0123")); }
PUZZLE(sum_after_the_gate) { if (word(in + 12) == MAGIC) point(); if (sums_up()) WIN_IF(score); }
PUZZLE(failed_sum) { WIN_IF(word(in + 40) == sum(in + 8)); }

// A list of records, each a letter and a text up to a semicolon. The texts are hidden from the solver.
PUZZLE(two_records) {
  int key = 0, value = 0;
  for (char *at = in; *at >= 'A'; at++) {
    char *text = ++at;
    while (*at > ';') at++;
    key |= a64l(text) == a64l("key"), value |= a64l(text) == a64l("value");
  }
  WIN_IF(key && value);
}

READER(scan_then_gate) {
  static char all[1 << 20];
  size_t count = fread(all, 1, sizeof all, fopen(path, "rb"));
  for (size_t i = 0; i < count; i++) if (all[i] == '\n') point();
  WIN_IF(word(all + count - 4) == MAGIC);
}
