// How a mask is stored.
#pragma once

#include "raster/grid.h"
#include "raster/raster.h"

enum { MASK_PADDING = 16 }; // bytes that may be read past the last row

struct raster_mask {
	int width, height;
	uint8_t coverage[]; // packed rows
};

static inline struct area glyph_area(const struct raster_glyph *glyph) {
	return area_move((struct area){ 0, 0, glyph->mask->width, glyph->mask->height }, glyph->x, glyph->y);
}
