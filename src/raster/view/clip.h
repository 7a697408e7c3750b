// Clipping in homogeneous space, for the few primitives that cross the near plane or one of the view's own,
// or leave the guard band.
#pragma once

#include "raster/raster.h"

enum {
	FRUSTUM_PLANES = 5,
	CLIP_MAX_PLANES = FRUSTUM_PLANES + RASTER_MAX_CLIP_PLANES,
	CLIP_MAX_VERTICES = 3 + CLIP_MAX_PLANES,
};

// A view's, in a mesh's own space.
struct clip_planes {
	int count;
	float items[RASTER_MAX_CLIP_PLANES][4];
};

// Cuts a line (2 vertices) or a triangle (3) in place, and returns how many vertices are left.
// `vertices` are `positions` times `to_clip`. Those that stay are not changed, and primitives that share an
// edge get the same new ones on it.
int clip_primitive(float vertices[CLIP_MAX_VERTICES][4], int count, const float positions[3][3],
	const float (*to_clip)[4], const struct clip_planes *planes);
