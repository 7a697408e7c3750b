// Sets up the attributes of the primitives that turned out to be visible, as planes over a tile.
#pragma once

#include "raster/kernels/batch.h"

enum { GROUP_SIZE = 64, GROUP_ROOM = GROUP_SIZE + MAX_LANES };
_Static_assert(3 * GROUP_SIZE <= BATCH_SIZE, "a group's vertices are lit as one batch");

// origin + slope_x * x + slope_y * y at the middle of pixel (x, y), for each primitive.
struct plane {
	float origin[GROUP_ROOM], slope_x[GROUP_ROOM], slope_y[GROUP_ROOM];
};

// Primitives that share a shader. Dividing by the `divisor` plane corrects the others for perspective.
struct group {
	int count;
	uint32_t sources[GROUP_ROOM];
	ALIGNED struct plane divisor, attributes[ATTRIBUTE_POSITION];
	float distance[GROUP_ROOM]; // along the view direction, also times the divisor
};

struct tile;

// Fills in tile->group from its sources, using tile->batch.
void planes_set_up(struct tile *tile, const struct recipe *recipe) PER_ISA(planes_set_up);
