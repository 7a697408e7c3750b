// Shades patches: groups their primitives, packs their pixels into batches, and runs the stages on each.
#pragma once

#include "raster/kernels/tile.h"

enum shade_goal {
	SHADE_PAINT,
	SHADE_BLEND,
	SHADE_TEST_ALPHA, // only takes the pixels below the cutoff out of the patches
};

// No patch is empty.
void shade_patches(struct tile *tile, struct patch *patches, struct patch *end, enum shade_goal goal)
	PER_ISA(shade_patches);
