#include <cstdint>
#include <cstdio>

static const char *prefix = new char[1]();

extern "C" int LLVMFuzzerInitialize(int *, char ***) {
  prefix = "got ";
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fputs(prefix, stdout);
  if (size && data[0] == '!') fputs("a shout: ", stdout);
  fwrite(data, 1, size, stdout);
  return 0;
}
