// Sets up the attributes of the primitives that turned out to be visible, as planes over a tile.
#pragma once

#include "raster/kernels/batch.h"

enum { GROUP_SIZE = 64, GROUP_ROOM = GROUP_SIZE + MAX_LANES };
_Static_assert(3 * GROUP_SIZE <= BATCH_SIZE, "a group's vertices are lit as one batch");

// origin + slope_x * x + slope_y * y at the middle of pixel (x, y), for each primitive.
struct plane {
	float origin[GROUP_ROOM], slope_x[GROUP_ROOM], slope_y[GROUP_ROOM];
};

// The squared length in texels of a step of one pixel, times the divisor to the fourth, is a quadratic:
// in y for a step across, and in x for a step down. The two share the factor of their square.
enum step_term {
	STEP_SQUARE,
	STEP_ACROSS_SLOPE,
	STEP_ACROSS_ORIGIN,
	STEP_DOWN_SLOPE,
	STEP_DOWN_ORIGIN,
	STEP_TERMS,
};

// Primitives that share a shader. Dividing by the `divisor` plane corrects the others for perspective.
struct group {
	int count;
	uint32_t sources[GROUP_ROOM];
	ALIGNED struct plane divisor, attributes[ATTRIBUTE_POSITION];
	float distance[GROUP_ROOM]; // along the view direction, also times the divisor
	float steps[STEP_TERMS][GROUP_ROOM];
	// Of flat primitives: tints as in a batch if there is a texture, and else colours.
	float tints[2][GROUP_ROOM];
	int32_t colors[GROUP_ROOM];
};

struct tile;

// Fills in tile->group from its sources, using tile->batch. Simplifies the recipe where they allow it.
void planes_set_up(struct tile *tile, struct recipe *recipe) PER_ISA(planes_set_up);
