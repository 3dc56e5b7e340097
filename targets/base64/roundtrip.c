// Drives the codec behind base64: decodes the input, then encodes it and checks that it decodes back.

#include <config.h>

#include <base64.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void decode_in_two_parts(const char *text, idx_t size) {
  struct base64_decode_context context;
  base64_decode_ctx_init(&context);
  const idx_t parts[] = {size / 2, size - size / 2, 0};
  for (int i = 0; i < 3; text += parts[i++]) {
    char *decoded;
    idx_t decoded_size;
    if (!base64_decode_alloc_ctx(&context, text, parts[i], &decoded, &decoded_size)) return;
    free(decoded);
  }
}

static void encode_and_decode(const char *data, idx_t size) {
  char *encoded, *decoded;
  idx_t decoded_size;
  const idx_t encoded_size = base64_encode_alloc(data, size, &encoded);
  if (!base64_decode_alloc(encoded, encoded_size, &decoded, &decoded_size)) abort();
  if (decoded_size != size || memcmp(decoded, data, (size_t)size) != 0) abort();
  free(encoded);
  free(decoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  decode_in_two_parts((const char *)data, (idx_t)size);
  encode_and_decode((const char *)data, (idx_t)size);
  return 0;
}
