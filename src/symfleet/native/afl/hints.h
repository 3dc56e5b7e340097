// The bytes that the solver chose, tried in other inputs: at their own offsets, and as tokens anywhere.
#pragma once

#include "counters.h"
#include "log.h"

enum { HINT_POOL = 512, MAX_TOKEN_BYTES = 32 };
// A solved value can share a byte or two with the one that it replaced.
enum { MAX_TOKEN_GAP = 2 };

typedef struct {
  uint32_t count, offsets[MAX_OFFSETS];
  uint8_t values[MAX_OFFSETS];
} Patch;

typedef struct {
  uint8_t size, data[MAX_TOKEN_BYTES];
} Token;

// Rings, in which the newest replaces the oldest.
static Patch patches[HINT_POOL];
static Token tokens[HINT_POOL];
static size_t patches_seen, tokens_seen;

static uint32_t filled(size_t seen) { return seen < HINT_POOL ? seen : HINT_POOL; }

static void learn_token(const uint8_t *data, size_t size) {
  Token token = {.size = size};
  memcpy(token.data, data, size);
  for (uint32_t i = 0; i < filled(tokens_seen); i++)
    if (!memcmp(&tokens[i], &token, sizeof token))
      return;
  tokens[tokens_seen++ % HINT_POOL] = token;
}

static void learn_hints(const Find *find) {
  const uint32_t count = find->header.offsets, *at = find->offsets;
  Patch *patch = &patches[patches_seen++ % HINT_POOL];
  patch->count = count;
  for (uint32_t i = 0, first = 0; i < count; i++) {
    patch->offsets[i] = at[i];
    patch->values[i] = find->input.data[at[i]];
    if (i + 1 < count && at[i + 1] - at[i] <= MAX_TOKEN_GAP + 1 && at[i + 1] - at[first] < MAX_TOKEN_BYTES)
      continue;
    // Havoc guesses a single byte by itself.
    if (i > first)
      learn_token(find->input.data + at[first], at[i] - at[first] + 1);
    first = i + 1;
  }
}

static bool apply_patch(Bytes *input) {
  const Patch *patch = &patches[below(filled(patches_seen))];
  if (patch->offsets[patch->count - 1] >= input->size)
    return false;
  for (uint32_t i = 0; i < patch->count; i++)
    input->data[patch->offsets[i]] = patch->values[i];
  counters[HINTS_IN_PLACE]++;
  return true;
}

static bool apply_token(Bytes *input, size_t max_size) {
  const Token *token = &tokens[below(filled(tokens_seen))];
  size_t size = input->size, at;
  if (token->size <= size && below(2)) {
    at = below(size - token->size + 1);
  } else if (size + token->size <= max_size) {
    at = below(size + 1);
    resize(input, size + token->size);
    memmove(input->data + at + token->size, input->data + at, size - at);
  } else {
    return false;
  }
  memcpy(input->data + at, token->data, token->size);
  counters[HINTS_AS_TOKENS]++;
  return true;
}

static bool apply_hint(Bytes *input, size_t max_size) {
  return tokens_seen && below(2) ? apply_token(input, max_size) : apply_patch(input);
}
