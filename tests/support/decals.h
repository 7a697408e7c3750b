// An exact reference, in integers, for flat triangles that face the camera.
#pragma once

#include "support/shapes.h"

enum { SUBPIXELS = 256 };

// In subpixels of the usual picture.
struct spot {
	int x, y;
};

struct decal {
	struct spot corners[3];
	float color[4];
};

// Twice the area; positive if the corners run clockwise on the screen.
int64_t spots_area(struct spot a, struct spot b, struct spot c);
// Within `reach` pixels of `centre`, and often just on a sample, a pixel's corner or a tile's border.
struct spot spot_random(struct spot centre, int reach);
// On the picture.
struct spot spot_anywhere(void);
struct vertex spot_vertex(struct spot spot, double depth);

// Each has a random colour and is within `reach` pixels of a spot, itself within `spread` of `centre`.
struct decal *decals_random(size_t count, struct spot centre, int spread, int reach, float alpha);
struct shape decals_shape(const struct decal *decals, size_t count);
// Blends them in order over black.
struct picture decals_paint(const struct decal *decals, size_t count, int samples);
// Where opaque ones overlap, the earliest shows.
struct picture decals_paint_backwards(const struct decal *decals, size_t count, int samples);

extern const struct spot MIDDLE;
