// Between coordinates and areas of whole pixels. Any float is safe.
#pragma once

#include <math.h>
#include <string.h>

#include "raster/rect.h"

enum { FARTHEST_PIXEL = 1 << 23 };

// NaN gives the lowest.
static inline int pixel_floor(double position) {
	double near = position > -FARTHEST_PIXEL ? MIN(position, FARTHEST_PIXEL) : -FARTHEST_PIXEL;
	return (int)near - ((int)near > near);
}

static inline struct area area_around(struct bounds bounds) {
	if (!(bounds.left <= bounds.right && bounds.top <= bounds.bottom)) {
		return (struct area){ 0 };
	}
	return (struct area){ pixel_floor(bounds.left), pixel_floor(bounds.top), -pixel_floor(-bounds.right),
		-pixel_floor(-bounds.bottom) };
}

// Each edge is rounded, rather than the size, so that areas which meet leave no gap.
static inline struct area area_nearest(struct bounds bounds) {
	return (struct area){ pixel_floor(bounds.left + 0.5), pixel_floor(bounds.top + 0.5),
		pixel_floor(bounds.right + 0.5), pixel_floor(bounds.bottom + 0.5) };
}

// An empty one stays so.
static inline struct area area_widen(struct area area, int margin) {
	return area_is_empty(area) ? area : area_grow(area, margin);
}

// It neither turns, shears nor mirrors.
static inline bool only_scales_and_moves(struct matrix matrix) {
	return matrix_is_upright(matrix) && matrix.a > 0 && matrix.d > 0;
}

// For noticing change, where a false alarm costs only time.
static inline bool same_bytes(const void *a, const void *b, size_t size) {
	return memcmp(a, b, size) == 0;
}
