// Evaluates a group's planes at fragments, which are packed so that no lane is idle.
#pragma once

#include "raster/kernels/tile.h"

// A fragment is x | y << 8 | its primitive's place in the group << 16. From one to the next, that place
// stays or grows by one.
enum { FRAGMENT_Y_SHIFT = 8, FRAGMENT_PLACE_SHIFT = 16 };

// Fills tile->batch, whose count is set, with what the recipe needs.
void interpolate_batch(struct tile *tile, const struct recipe *recipe, const int32_t *fragments)
	PER_ISA(interpolate_batch);
