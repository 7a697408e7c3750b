// Random scenes that use every option of the rasterizer, the same on every machine.
#pragma once

#include "support/rig.h"

struct medley {
	struct raster_item items[3];
};

// `wildness` is the share of numbers that are NaN, infinite, huge or tiny. No view touches the outer pixels.
struct medley medley_create(int seed, float wildness);
struct picture medley_render(struct raster *raster, const struct medley *medley);
