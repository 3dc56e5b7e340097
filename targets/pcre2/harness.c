// Compiles the input's first line as a pattern, and matches the rest against it with both of PCRE2's matchers.
// An input of one line is its own subject. A pattern sets its options itself, as in (?i) or (*UTF).

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdint.h>
#include <string.h>

// Backtracking is exponential, and takes the same paths again.
enum { MAX_SUBJECT_BYTES = 256, MAX_MATCH_STEPS = 1000, MAX_MATCH_DEPTH = 100, DFA_WORKSPACE_WORDS = 200 };

static pcre2_match_context *limits;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  limits = pcre2_match_context_create(NULL);
  pcre2_set_match_limit(limits, MAX_MATCH_STEPS);
  pcre2_set_recursion_limit(limits, MAX_MATCH_DEPTH);
  return 0;
}

static void match(const pcre2_code *code, const uint8_t *subject, size_t size) {
  if (size > MAX_SUBJECT_BYTES) size = MAX_SUBJECT_BYTES;
  pcre2_match_data *found = pcre2_match_data_create_from_pattern(code, NULL);
  pcre2_match(code, subject, size, 0, 0, found, limits);
  int workspace[DFA_WORKSPACE_WORDS];
  pcre2_dfa_match(code, subject, size, 0, 0, found, limits, workspace, DFA_WORKSPACE_WORDS);
  pcre2_match_data_free(found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *newline = memchr(data, '\n', size);
  const size_t pattern_size = newline ? (size_t)(newline - data) : size;
  const size_t subject_at = newline ? pattern_size + 1 : 0;
  int error;
  PCRE2_SIZE error_at;
  // PCRE2 documents that \C may crash a match in UTF mode.
  pcre2_code *code = pcre2_compile(data, pattern_size, PCRE2_NEVER_BACKSLASH_C, &error, &error_at, NULL);
  if (code) match(code, data + subject_at, size - subject_at);
  pcre2_code_free(code);
  return 0;
}
