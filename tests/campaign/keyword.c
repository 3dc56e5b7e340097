// The engine sees the first letter of the keyword. a64l has no model, so the rest takes a dictionary.

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  char text[16] = {0};
  FILE *file = fopen(argv[1], "rb");
  if (fread(text, 1, 15, file) && text[4] == 'k' && a64l(text + 4) == a64l("keyword")) puts("keyword");
}
