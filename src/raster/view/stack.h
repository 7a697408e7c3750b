// The patches of one blended draw in a tile, on their way into order.
#pragma once

#include "raster/view/patch.h"

struct stacked_patch {
	struct patch patch;
	float origin, slope_x, slope_y; // of its depth plane
	float doubt; // how far snapping and rounding may have moved that
	uint32_t number; // of its primitive
	float nearest; // of it and all under it in its block
	uint32_t under; // the one before it in its block; 0 is the bottom of every block
	uint32_t next; // in the order of painting; 0 ends it
};
