// The corners of a mesh's triangles, grouped by position, whether or not they share a vertex.
#pragma once

#include "geometry/geometry.h"

// A corner is 3 * triangle + 0, 1 or 2.
struct joints {
	size_t count;
	uint32_t *of_corner;
	uint32_t *corners; // joint by joint, and ascending within each
	uint32_t *starts; // of each joint's corners, and the end of the last
};

bool joints_find(const struct primitives *triangles, const float *positions, struct joints *joints);
void joints_finish(struct joints *joints);

// The next corner of the same triangle, or with 2 steps the one before.
static inline size_t corner_after(size_t corner, int steps) {
	return corner - corner % 3 + (corner + steps) % 3;
}
