// The pixels of a tile, or of a group in it: premultiplied ARGB8888, in rows.
#pragma once

#include <stdint.h>

#include "raster/grid.h"

enum { TILE_PIXELS = TILE_SIZE * TILE_SIZE };

struct layer {
	struct area area; // within the tile; what is outside it means nothing
	bool is_solid; // and then `pixels` is not filled in
	int32_t color;
	_Alignas(64) int32_t pixels[TILE_PIXELS + 16]; // a vector may start at any pixel
};
