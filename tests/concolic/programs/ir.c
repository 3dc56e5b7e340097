#include "puzzle.h"
#include <immintrin.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

typedef uint32_t four_words __attribute__((vector_size(16)));
static __m128i sixteen(void) { return _mm_loadu_si128((__m128i *)in); }

PUZZLE(arithmetic) { WIN_IF((word(in) * 2654435761u + 17 ^ 0x1234) == MAGIC && (int)word(in + 4) / -7 == 1000 && word(in + 8) % 1009 == 77); }
PUZZLE(nonlinear) { uint32_t x = word(in) & 0xffff, y = word(in + 4) & 0xffff; WIN_IF(x * y == 1009 * 4001 && x > 1 && x < y); }
PUZZLE(switch) { switch (word(in)) { case 1: puts("a"); break; case 77: puts("bb"); break; case 9000: getpid(); break; case MAGIC: abort(); } }
PUZZLE(select) { uint32_t x = word(in) == MAGIC ? word(in + 4) : 3; WIN_IF(x == 0xabcdef01); }
PUZZLE(divide_by_zero) { volatile int quotient = 100 / (int)(word(in) - MAGIC); }
PUZZLE(vector) { four_words v; memcpy(&v, in, 16); v = __builtin_shufflevector(v, v * 3, 5, 0, 7, 2) + v; WIN_IF(v[0] == MAGIC && v[in[20] & 3] == 99); }
PUZZLE(sse_compare) { WIN_IF(_mm_movemask_epi8(_mm_cmpeq_epi8(sixteen(), _mm_set1_epi8('!'))) == 0xa5a5); }
PUZZLE(sse_shift_and_pack) { __m128i v = _mm_srli_epi16(sixteen(), 3); WIN_IF(_mm_cvtsi128_si32(_mm_packus_epi16(v, v)) == MAGIC); }
PUZZLE(sse_sum) { WIN_IF(_mm_cvtsi128_si32(_mm_sad_epu8(sixteen(), _mm_setzero_si128())) == 1999); }
__attribute__((target("sse4.2"))) APART static uint32_t shuffled_crc(void) {
  return _mm_crc32_u32(1, _mm_cvtsi128_si32(_mm_shuffle_epi8(sixteen(), _mm_set1_epi32(0x03090105))));
}
PUZZLE(sse_shuffle_and_crc) { WIN_IF(shuffled_crc() == MAGIC); }
PUZZLE(assembly) { uint32_t x = word(in); asm("bswap %0" : "+r"(x)); asm volatile("" : "+r"(x)); asm("roll $5, %0" : "+r"(x)); WIN_IF(x == MAGIC); }
PUZZLE(unknown_assembly) { uint32_t x = word(in); asm("notl %0; incl %0; notl %0" : "+r"(x)); WIN_IF(x && word(in + 4) == MAGIC); }
PUZZLE(bit_fields) { struct { unsigned a : 3, b : 13, c : 8; } s; memcpy(&s, in, sizeof s); WIN_IF(s.a == 5 && s.b == 4242 && s.c == 0xee); }
PUZZLE(odd_widths) { unsigned _BitInt(37) x = quad(in); _BitInt(70) y = (_BitInt(70))x << 30; WIN_IF(x * 3 == 0x1234567891 && y > 5); }
PUZZLE(i128) { unsigned __int128 x; memcpy(&x, in, 16); WIN_IF((x >> 60) + 5 == ((unsigned __int128)9 << 64 | MAGIC)); }
PUZZLE(i128_product) { WIN_IF((unsigned __int128)quad(in) * 0x10000000003 >> 64 == MAGIC); }
APART static _Bool both(_Bool a, _Bool b) { return a & b; }
PUZZLE(i1) { WIN_IF(both(word(in) == MAGIC, word(in + 4) == ~MAGIC)); }
struct pair { uint64_t a; double b; };
APART static struct pair make_pair(void) { return (struct pair){quad(in), word(in + 8)}; }
PUZZLE(aggregate) { struct pair p = make_pair(); WIN_IF(p.a == MAGIC && p.b == 1234567); }
struct large { uint32_t words[12]; };
APART uint32_t seventh(struct large copy) { return copy.words[7]; }
PUZZLE(by_value) { struct large value; memcpy(&value, in, sizeof value); WIN_IF(seventh(value) == MAGIC); }
APART static double weighted(int count, ...) {
  va_list rest;
  va_start(rest, count);
  double real = va_arg(rest, double);
  uint32_t sum = 0;
  while (count--) sum = sum * 3 + va_arg(rest, uint32_t);
  va_end(rest);
  return real == 77 ? sum : 0;
}
PUZZLE(variadic) { WIN_IF(weighted(8, (double)in[9], word(in), 1, 2, 3, 4, 5, 6, word(in + 4)) == MAGIC); }
APART static void harmless(uint32_t x) { getpid(); }
APART static void checks(uint32_t x) { WIN_IF(x == MAGIC); }
void (*handlers[8])(uint32_t) = {harmless, harmless, harmless, harmless, harmless, checks, harmless, harmless};
PUZZLE(indirect_call) { handlers[in[0] & 7](word(in + 4)); }
PUZZLE(computed_goto) { static void *const places[] = {&&out, &&out, &&deep, &&out}; goto *places[in[0] & 3]; deep: WIN_IF(word(in + 4) == MAGIC); out:; }
PUZZLE(atomics) { static _Atomic uint32_t cell; atomic_store(&cell, word(in)); atomic_fetch_add(&cell, 5); uint32_t expected = MAGIC; WIN_IF(atomic_compare_exchange_strong(&cell, &expected, 0)); }
PUZZLE(min_max) { WIN_IF(__builtin_elementwise_min(__builtin_elementwise_max((int)word(in), 5), 0x7000000) == 0x6543210); }
PUZZLE(rotation) { WIN_IF(__builtin_rotateleft32(word(in), in[4]) == MAGIC && (in[4] & 31) == 9); }
PUZZLE(bit_counts) { uint32_t x = word(in) | 64; WIN_IF(__builtin_popcount(x) == 21 && __builtin_clz(x) == 3 && __builtin_ctz(x) == 5); }
PUZZLE(saturation) { WIN_IF(__builtin_elementwise_sub_sat(word(in), 0x70000000u) == MAGIC); }
PUZZLE(overflow) { int product; WIN_IF(!__builtin_mul_overflow((int)word(in), 3, &product) && __builtin_add_overflow(product, 2, &product)); }

PUZZLE(float) { float x; memcpy(&x, in, 4); WIN_IF(x * 2.5f + 1 == 1001); }
PUZZLE(double) { double x = (int)word(in) / 8.0; WIN_IF(x > 1234.5 && x < 1234.7 && floor(x) == 1234); }
static const uint8_t scrambled[256] = {[7] = 1, [200] = 2, [131] = 3, [99] = 4};
PUZZLE(table) { uint8_t *u = (uint8_t *)in; WIN_IF((scrambled[u[0]] << 12 | scrambled[u[1]] << 8 | scrambled[u[2]] << 4 | scrambled[u[3]]) == 0x3142); }
PUZZLE(table_on_heap) { uint32_t *squares = malloc(1024); for (int i = 0; i < 256; i++) squares[i] = i * i * i; WIN_IF(squares[(uint8_t)in[0]] + squares[(uint8_t)in[1]] == 201 * 201 * 201 + 27); }
static uint32_t crc32(const char *bytes, int count) {
  static uint32_t table[256];
  for (uint32_t i = 0; i < 256; i++) { uint32_t c = i; for (int k = 0; k < 8; k++) c = c >> 1 ^ (c & 1 ? 0xedb88320 : 0); table[i] = c; }
  uint32_t crc = ~0u;
  while (count--) crc = crc >> 8 ^ table[(crc ^ *bytes++) & 255];
  return ~crc;
}
PUZZLE(checksum) { if (crc32(in + 4, 24) == word(in)) WIN_IF(word(in + 8) == MAGIC && !memcmp(in + 16, "deeper", 6)); }

static jmp_buf back;
static volatile uint32_t carried;
APART static void leave(uint32_t x) { carried = x + 1; longjmp(back, 1); }
PUZZLE(longjmp) { if (!setjmp(back)) leave(word(in)); WIN_IF(carried == MAGIC); }
PUZZLE(fork) { int status; if (!fork()) { if (word(in) == MAGIC) _exit(getpid() > 0); _exit(0); } wait(&status); WIN_IF(status && word(in + 4) == ~MAGIC); }
static void *scramble(void *cell) { for (int i = 0; i < 200; i++) *(volatile uint32_t *)cell += i; return 0; }
PUZZLE(threads) {
  pthread_t threads[4];
  uint32_t cells[4];
  memcpy(cells, in, sizeof cells);
  for (int i = 0; i < 4; i++) pthread_create(threads + i, 0, scramble, cells + i);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
  WIN_IF(cells[1] == MAGIC && cells[3] == ~MAGIC);
}
PUZZLE(after_hot_loop) { volatile uint32_t sum = 0; for (int i = 0; i < 300000; i++) if (sum += in[i & 15] * i, sum == 1) getpid(); WIN_IF(word(in + 20) == MAGIC); }
