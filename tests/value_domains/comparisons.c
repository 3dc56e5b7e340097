// The ten comparisons, with the input on either side, and then some whose operands share bytes.
#include <unistd.h>

static volatile int taken;
#define TEST(condition)                                                                                      \
  if (condition)                                                                                             \
  taken++
#define ORDERS(left, right)                                                                                  \
  TEST(left < right);                                                                                        \
  TEST(left <= right);                                                                                       \
  TEST(left > right);                                                                                        \
  TEST(left >= right)

int main(void) {
  unsigned char input[32] = {0}, *at = input;
  read(STDIN_FILENO, input, sizeof input);
  TEST(*at++ == 3);
  TEST(*at++ != 3);
  ORDERS((unsigned)*at++, 3u);
  ORDERS(3u, (unsigned)*at++);
  ORDERS((signed char)*at++, -2);
  ORDERS(-2, (signed char)*at++);
  TEST(at[0] + at[1] > 4);
  TEST(at[0] == at[2]);
  TEST((at[1] ^ at[2]) < 2);
  TEST(at[0] * at[1] == 6);
}
