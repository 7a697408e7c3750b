// What a touch at a point of the surface lands on.
#pragma once

#include "frame/hit/spot.h"
#include "raster/view/pick.h"

struct hit {
	struct spot spot; // a page's root stands for its background

	// If that is a 3D node:
	struct raster_hit mesh;
	uint32_t face; // as the mesh was given
	int64_t instance; // or -1
};

// `layer` is NULL for all of them. The painting may be NULL, and then nothing is hit.
struct hit hit_find(struct painting *painting, const char *layer, struct point at);

// Looks for a point near the middle of a node where a touch lands on it, or on something in it.
bool hit_locate(struct painting *painting, struct spot node, struct point *at);
