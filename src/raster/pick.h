// What a view shows at a point, by casting a ray.
#pragma once

#include "raster/raster.h"

struct raster_hit {
	size_t draw;
	uint32_t primitive; // its number in the mesh's data
	float position[3], normal[3]; // in the world; the normal is a unit vector, or zero if there is none
	float uv[2];
};

// `rect` is the view's, and x and y are in the same pixels. The nearest primitive counts, translucent or not,
// unless it is culled, clipped or cut out there. A line or a point is hit within a pixel of its edge.
// One thread at a time may pick in a mesh. Returns 1 for a hit, 0 for none, or -ENOMEM.
int raster_pick(
	const struct raster_view *view, struct raster_rect rect, float x, float y, struct raster_hit *hit);
