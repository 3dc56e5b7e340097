// Each letter of the input opens one door on the way to a room.

#include <cstdio>

#define APART __attribute__((noinline))
static volatile int sink;

extern "C" APART void vault() { puts("vault"); }

static inline __attribute__((always_inline)) void alcove(const char *word) {
  if (word[1] == 'x')
    puts("alcove");
  sink = 7;
}

namespace house {
template <typename Key> struct Attic {
  APART void enter(Key) { puts("attic"); }
};
APART void cellar(int) { puts("cellar by number"); }
APART void cellar(const char *) { puts("cellar by name"); }
} // namespace house

APART static void corridor(const char *word) {
  if (word[1] != 'a')
    return;
  sink = 1;
  if (word[2] != 'u')
    return;
  sink = 2; // second door
  if (word[3] != 'l')
    return;
  vault();
}

APART static void hatch() { puts("hatch"); }
static void (*volatile lever)() = hatch;

int main() {
  char word[8] = {};
  if (!fread(word, 1, sizeof word, stdin))
    return 0;
  if (word[0] == 'v')
    corridor(word);
  if (word[0] == 'a')
    alcove(word);
  if (word[0] == 't')
    house::Attic<char>().enter(word[1]);
  if (word[0] == '1')
    house::cellar(sink);
  if (word[0] == 'n')
    house::cellar(word);
  if (word[0] == 'h')
    lever();
}
