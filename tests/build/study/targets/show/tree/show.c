// Prints the first line of the file that its input names, or after `>` creates it.
#include <stdio.h>

int main(int argc, char **argv) {
  char name[4096], line[64];
  FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL, *named;
  if (!input || !fgets(name, sizeof name, input)) return 2;
  if (name[0] == '>') return !fopen(name + 1, "w");
  if (!(named = fopen(name, "r")) || !fgets(line, sizeof line, named)) return 1;
  return fputs(line, stdout) < 0;
}
