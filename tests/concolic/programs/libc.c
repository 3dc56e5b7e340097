#include "puzzle.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <math.h>
#include <strings.h>

static char b[300];
static volatile size_t eight = 8;

PUZZLE(memcmp) { WIN_IF(!memcmp(in + 1, "a long magic value", 18)); }
PUZZLE(memcmp_order) { WIN_IF(memcmp(in, "zzzy", eight / 2) > 0 && memcmp(in, "zzz{", eight / 2) < 0); }
PUZZLE(strcmp) { WIN_IF(!strcmp(in, "opensesame")); }
PUZZLE(strncmp) { WIN_IF(!strncmp(in, "opensesame", eight)); }
PUZZLE(strcasecmp) { WIN_IF(!strcasecmp(in, "opensesame") && in[3] == 'N'); }
PUZZLE(strncasecmp) { WIN_IF(!strncasecmp(in, "OPENSESAME", eight)); }
PUZZLE(two_symbolic_strings) { in[8] = in[17] = 0; WIN_IF(word(in) == MAGIC && !strcmp(in, in + 9)); }
PUZZLE(strlen) { WIN_IF(strlen(in) == 13); }
PUZZLE(strnlen) { WIN_IF(strnlen(in, 20) == 11); }
PUZZLE(strchr) { WIN_IF(strchr(in, ':') == in + 9); }
PUZZLE(strchr_in_set) { WIN_IF(in[0] && in[1] && in[2] && strchr("#%", in[0]) && strchr("@~", in[1]) && strchr("{}", in[2])); }
PUZZLE(strrchr) { WIN_IF(strrchr(in, '/') == in + 9); }
PUZZLE(memchr) { WIN_IF(memchr(in, 0xfe, 20) == in + 12); }
PUZZLE(strstr) { WIN_IF(strstr(in, "needle")); }
PUZZLE(memmem) { WIN_IF(memmem(in, 24, "needle", 6) == in + 5); }
PUZZLE(strspn) { WIN_IF(strspn(in, "xyz") == 6); }
PUZZLE(strcspn) { WIN_IF(strcspn(in, ",;") == 7 && in[7]); }
PUZZLE(strpbrk) { WIN_IF(strpbrk(in, ",;") == in + 7); }
PUZZLE(strtok) { char *second = strtok(in, ",") ? strtok(0, ",") : 0; WIN_IF(second && !strncmp(second, "open", 4)); }
PUZZLE(strsep) { char *rest = in; strsep(&rest, "="); WIN_IF(rest && word(rest) == MAGIC); }
PUZZLE(copies) { static char c[300], d[600]; strcpy(b, in); strncpy(c, b, eight); strcat(strcpy(d, "xy"), c); WIN_IF(word(d + 3) == MAGIC); }
PUZZLE(memmove) { memmove(in + 2, in, eight); memcpy(b, in, eight); WIN_IF(word(b + 3) == MAGIC); }
PUZZLE(memset) { memset(b, in[0], eight); memset(b + 2, in[1], eight); WIN_IF(word(b) == 0xc3c3a7a7); }
PUZZLE(strdup) { WIN_IF(word(strndup(strdup(in), 6)) == MAGIC); }
PUZZLE(realloc) { char *block = memcpy(malloc(8), in, 8); char *volatile pad = malloc(8); WIN_IF(word(realloc(block, 1 << 20)) == MAGIC); }
static int by_value(const void *a, const void *b) { return *(const uint8_t *)a - *(const uint8_t *)b; }
PUZZLE(qsort) { qsort(in, 4, 1, by_value); WIN_IF(word(in) == 0xf1a26311); }
PUZZLE(classes) { WIN_IF(ispunct(in[0]) && isspace(in[1]) && isupper(in[2]) && (iscntrl)(in[3]) && (isxdigit)(in[4]) && (islower)(in[4])); }
PUZZLE(cases) { WIN_IF(toupper(in[0]) == 'Q' && in[0] != 'Q' && (tolower)(in[1]) == 'z' && (toupper)(in[2]) == 'K'); }
PUZZLE(atoi) { in[7] = 0; WIN_IF(atoi(in) == 7654321); }
PUZZLE(negative_strtol) { in[6] = 0; WIN_IF(strtol(in, 0, 10) == -54321); }
PUZZLE(hexadecimal_strtoul) { in[8] = 0; WIN_IF(strtoul(in, 0, 16) == MAGIC); }
PUZZLE(strtod) { in[2] = '.'; in[5] = 0; WIN_IF(strtod(in, 0) == 42.75); }
PUZZLE(sscanf) { int x, y; WIN_IF(sscanf(in, "%3d,%3d", &x, &y) == 2 && x == 640 && y == 480); }
PUZZLE(byte_order) { WIN_IF(ntohl(word(in)) == MAGIC && htons(word(in + 4)) == 0xbeef); }
PUZZLE(abs) { WIN_IF(abs((int)word(in)) == 123456789 && (int)word(in) < 0); }
PUZZLE(sqrt) { WIN_IF(sqrt(word(in)) == 4321); }
