// Decodes a PNG image from memory, row by row.
// ENHANCED decodes it again under each group of colour transforms. BYPASS_CRC accepts any checksum.

#include <png.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

// Larger images and chunks take the same paths, more slowly.
enum { MAX_SIDE = 1024, MAX_PIXELS = 1 << 16, MAX_CHUNK_BYTES = 1 << 16, MAX_PIXEL_BYTES = 8 };

struct input {
  const uint8_t *data;
  size_t size;
};

typedef void transforms(png_structp png);

static void read_input(png_structp png, png_bytep out, png_size_t count) {
  struct input *input = png_get_io_ptr(png);
  if (count > input->size) png_error(png, "the input ends early");
  memcpy(out, input->data, count);
  input->data += count;
  input->size -= count;
}

static void give_up(png_structp png, png_const_charp message) { longjmp(png_jmpbuf(png), 1); }

static void ignore(png_structp png, png_const_charp message) {}

static void read_image(png_structp png, png_infop info, transforms *choose) {
  png_read_info(png, info);
  const png_uint_32 height = png_get_image_height(png, info);
  if (png_get_image_width(png, info) * height > MAX_PIXELS) png_error(png, "too many pixels");
  if (choose) choose(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  static png_byte row[MAX_SIDE * MAX_PIXEL_BYTES];
  for (int pass = 0; pass < passes; pass++)
    for (png_uint_32 y = 0; y < height; y++) png_read_row(png, row, NULL);
  png_read_end(png, info);
}

// Returns whether the header was sound, so that decoding again can reach anything new.
static int decode(struct input input, transforms *choose) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
  png_infop info = png_create_info_struct(png);
  if (!setjmp(png_jmpbuf(png))) {
    png_set_read_fn(png, &input, read_input);
    png_set_user_limits(png, MAX_SIDE, MAX_SIDE);
#if PNG_LIBPNG_VER >= 10401
    png_set_chunk_malloc_max(png, MAX_CHUNK_BYTES);
#endif
#ifdef BYPASS_CRC
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
#endif
    read_image(png, info, choose);
  }
  const int sound = png_get_image_width(png, info) != 0;
  png_destroy_read_struct(&png, &info, NULL);
  return sound;
}

#ifdef ENHANCED
static void to_rgba(png_structp png) {
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_strip_16(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
}

static void onto_background(png_structp png) {
  png_color_16 background = {.red = 200, .green = 100, .blue = 50, .gray = 1};
  png_set_gamma(png, 2.2, 1.0);
  png_set_background(png, &background, PNG_BACKGROUND_GAMMA_SCREEN, 0, 1.0);
}

static void to_gray(png_structp png) {
  png_set_rgb_to_gray_fixed(png, 1, -1, -1);
  png_set_strip_alpha(png);
  png_set_invert_mono(png);
}

static void reorder(png_structp png) {
  png_set_packing(png);
  png_set_packswap(png);
  png_set_bgr(png);
  png_set_swap(png);
  png_set_swap_alpha(png);
  png_set_invert_alpha(png);
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const struct input input = {data, size};
  if (!decode(input, NULL)) return 0;
#ifdef ENHANCED
  decode(input, to_rgba);
  decode(input, onto_background);
  decode(input, to_gray);
  decode(input, reorder);
#endif
  return 0;
}
