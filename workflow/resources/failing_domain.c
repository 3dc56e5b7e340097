// The last comparison sees only the values 1 and 2. The path to it fixes their parity, so neither can stand
// in for the other, although 0 or 3 would turn it.
#include <unistd.h>

int main(void) {
  static unsigned char input[256];
  read(STDIN_FILENO, input, sizeof input - 2);
  const unsigned char *at = input;
  while (*at == ' ')
    at++;
  int status = 0;
  if ((at[0] ^ at[1]) & 1)
    status += 1;
  if ((at[0] + at[1] & 3) < 2)
    status += 2;
  return status;
}
