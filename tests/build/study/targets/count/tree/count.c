#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int first = getchar();
#ifdef __AFL_COMPILER
  if (first == 'v') return 3;
#endif
  if (first == 'x') abort();
  printf("%d\n", first);
}
