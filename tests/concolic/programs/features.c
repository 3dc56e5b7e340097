#include "puzzle.h"
#include <unistd.h>

// Compares in a loop that stops at the first mismatch, as most hand-written parsers do.
APART static int same(const char *a, const char *b, int count) { while (count && *a == *b) a++, b++, count--; return !count; }
PUZZLE(magic_loop) { WIN_IF(same(in + 3, "correct horse", 13)); }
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
