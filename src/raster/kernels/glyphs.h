// Draws masks.
#pragma once

#include "raster/kernels/ink.h"

// `x` and `y` are where the tile's top left is.
void glyphs_draw(const struct raster_glyph *glyphs, const struct raster_glyph *end, int x, int y,
	const struct ink *ink) PER_ISA(glyphs_draw);
