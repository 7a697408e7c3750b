// What a view shows at a point, by casting a ray.
#pragma once

#include "geometry/vec3.h"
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

// Whether an opaque surface is in front of a point of the world, by more than a hundredth of what the view
// is high there. It picks, so the same holds for threads. Out of memory, nothing is.
bool raster_is_covered(const struct raster_view *view, struct raster_rect rect, struct vec3 point);
