// Reads glyphs with FreeType.
#pragma once

#include <freetype/freetype.h>

#include "text/face.h"

void glyph_choose_size(FT_Face outlines);
// An outline or an image, or a box if the font has neither. Returns NULL when out of memory.
struct glyph *glyph_create(struct face *face, unsigned index);
void glyph_destroy(struct glyph *glyph);
