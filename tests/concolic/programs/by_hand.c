#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void symcc_make_symbolic(const void *start, size_t size);

static union { char text[8]; volatile uint32_t word; } in;

int main(int argc, char **argv) {
#define MODE(name) !strcmp(argv[1], name)
  if (MODE("nothing")) return 0;
  if (MODE("memory")) {
    char first[] = "xy";
    symcc_make_symbolic(first, 2);
    symcc_make_symbolic(in.text, 4);
  } else {
    read(MODE("file") ? open(argv[2], O_RDONLY) : 0, in.text, 4);
  }
  if (MODE("no-branch")) return 0;
  if (MODE("unmodelled")) return a64l(in.text) == 12345 ? puts("yes") : 0;
  if (MODE("overwritten")) swab("wxyz", in.text, 4);
  if (MODE("guarded") && in.text[0] != 'a') return 0;
  if (MODE("loop")) for (int i = 0; i < 20000; i++) in.word = in.word * 3 + i;
  if (in.word == 0x5eedc0de) return puts("yes"), 0;
  if (MODE("crash")) *(volatile int *)0 = 1;
  if (MODE("hang")) pause();
  puts("no");
  return 3;
}
