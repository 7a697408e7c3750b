// Sets up the attributes of the primitives that turned out to be visible, as planes over a tile.
#pragma once

#include "raster/kernels/recipe.h"

enum { GROUP_SIZE = 64, GROUP_ROOM = GROUP_SIZE + MAX_LANES };
_Static_assert(3 * GROUP_SIZE <= BATCH_SIZE, "a group's vertices are lit as one batch");

// origin + slope_x * x + slope_y * y at the middle of pixel (x, y), for each primitive.
struct group_plane {
	float origin[GROUP_ROOM], slope_x[GROUP_ROOM], slope_y[GROUP_ROOM];
};

// Planes of the weights of the second and third corners, and of 1. Each is slope_x, slope_y, origin.
struct weights {
	vf second[3], third[3], one[3];
};

INLINE void plane_store(struct group_plane *plane, int first, const vf terms[3]) {
	vf_store(plane->slope_x + first, terms[0]);
	vf_store(plane->slope_y + first, terms[1]);
	vf_store(plane->origin + first, terms[2]);
}

// Through a value at each corner.
INLINE void plane_fit(
	struct group_plane *plane, int first, const struct weights *weights, const vf values[3]) {
	vf terms[3];
	unrolled (k, 3) {
		terms[k] = values[0] * weights->one[k] + (values[1] - values[0]) * weights->second[k] +
			(values[2] - values[0]) * weights->third[k];
	}
	plane_store(plane, first, terms);
}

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

struct map_planes {
	struct group_plane coordinates[4]; // the last is the divisor, unless the map is the recipe's `texture`
	float steps[STEP_TERMS][GROUP_ROOM];
};

// From eye space to a tile: x * w = zoom * eye x + slope * eye z + offset, and y alike. w is -z or 1.
struct lens {
	float zoom[2], slope[2], offset[2];
	bool is_parallel;
};

// Primitives that share a shader. Dividing by the `divisor` plane corrects the others for perspective.
struct group {
	int count;
	uint32_t sources[GROUP_ROOM];
	uint64_t backs; // a bit for each back face, if the recipe is two-sided
	struct lens lens;
	ALIGNED struct group_plane divisor,
		attributes[ATTRIBUTE_POSITION + 3 - ATTRIBUTE_COLOR]; // from the colour on
	float distance[GROUP_ROOM]; // along the view direction, also times the divisor
	// Of flat primitives: tints as in a batch if there is a texture, and else colours.
	float tints[2][GROUP_ROOM];
	int32_t colors[GROUP_ROOM];
	struct map_planes maps[MAP_COUNT];
	float tangents[4][GROUP_ROOM]; // of the normal map: a unit vector, and the sign of the bitangent
};

// Of eye z. It is set up only for fog and for parallel cameras.
INLINE const struct group_plane *group_depths(const struct group *group) {
	return &group->attributes[ATTRIBUTE_POSITION + 2 - ATTRIBUTE_COLOR];
}

struct tile;

// Fills in tile->group from its sources, using tile->batch. Simplifies the recipe where they allow it,
// and may leave the last sources out.
void planes_set_up(struct tile *tile, struct recipe *recipe) PER_ISA(planes_set_up);
