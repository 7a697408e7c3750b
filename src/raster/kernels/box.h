// Rounded boxes and their borders, by formula. `x` and `y` are where the tile's top left is.
#pragma once

#include "raster/kernels/ink.h"

enum extent { COVERS_NONE, COVERS_PART, COVERS_ALL };

// How much of an area of the surface it covers; COVERS_PART if that is hard to tell.
enum extent box_extent(const struct raster_rounded_box *box, struct area area) PER_ISA(box_extent);
// `spare` has room for a tile.
void box_draw(const struct raster_rounded_box *box, int x, int y, const struct ink *ink, int32_t *spare)
	PER_ISA(box_draw);
