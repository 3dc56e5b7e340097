#include <stdio.h>

int main(void) { return getchar() == 'y' ? puts("yes") < 0 : 0; }
