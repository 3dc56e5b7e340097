// Opens a font from memory, looks up a few characters, and hints and renders its first glyphs.

#include <ft2build.h>
#include <stdint.h>
#include FT_FREETYPE_H

// More glyphs and larger bitmaps take the same paths, more slowly.
enum { MAX_GLYPHS = 4, PIXELS_PER_EM = 16, MAX_GLYPH_PIXELS = 128, UNITS_PER_PIXEL = 64 };

static void look_up(FT_Face face) {
  FT_UInt first;
  FT_Get_Next_Char(face, FT_Get_First_Char(face, &first), &first);
  FT_Vector kerning;
  FT_Get_Kerning(face, FT_Get_Char_Index(face, 'A'), FT_Get_Char_Index(face, 'B'), FT_KERNING_DEFAULT, &kerning);
  char name[32];
  FT_Get_Glyph_Name(face, 1, name, sizeof name);
  FT_Get_Postscript_Name(face);
}

static int is_small(FT_Pos length) { return 0 <= length && length <= MAX_GLYPH_PIXELS * UNITS_PER_PIXEL; }

static void draw(FT_Face face) {
  const FT_Error unsized =
      face->num_fixed_sizes > 0 ? FT_Select_Size(face, 0) : FT_Set_Pixel_Sizes(face, 0, PIXELS_PER_EM);
  if (unsized) return;
  for (FT_UInt glyph = 0; glyph < face->num_glyphs && glyph < MAX_GLYPHS; glyph++) {
    // The automatic hinter would measure the whole font, which costs more than all the rest of a run.
    if (FT_Load_Glyph(face, glyph, FT_LOAD_NO_AUTOHINT)) continue;
    if (is_small(face->glyph->metrics.width) && is_small(face->glyph->metrics.height))
      FT_Render_Glyph(face->glyph, glyph % 2 ? FT_RENDER_MODE_NORMAL : FT_RENDER_MODE_MONO);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // A library keeps its drivers' state, so each input gets a new one.
  FT_Library library;
  if (FT_Init_FreeType(&library)) return 0;
  FT_Face face;
  if (!FT_New_Memory_Face(library, data, (FT_Long)size, 0, &face)) {
    look_up(face);
    draw(face);
  }
  FT_Done_FreeType(library);
  return 0;
}
