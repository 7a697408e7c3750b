// A paint as the kernels read it, worked out once for an item.
#pragma once

#include "raster/paint.h"

struct brush {
	const struct raster_paint *paint;
	bool is_opaque; // everywhere
};

// Cheap, and for any thread. The paint outlives the brush.
void brush_prepare(struct brush *brush, const struct raster_paint *paint);
