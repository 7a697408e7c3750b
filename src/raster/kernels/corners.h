// Fetches the vertices of a group's primitives into the tile's batch, in eye space.
#pragma once

#include "raster/kernels/tile.h"

// The three corners of a vector of primitives are three vectors in a row.
INLINE size_t corner_place(int first, int corner) {
	return 3 * (size_t)first + (size_t)corner * LANES;
}

INLINE void corners_load(const struct batch *batch, int attribute, int first, vf values[3][3]) {
	unrolled (corner, 3) {
		batch_load(batch, attribute, 3, corner_place(first, corner), values[corner]);
	}
}

// Chooses the recipe's side, and may shorten the group to the primitives that show it.
void corners_fetch(struct tile *tile, struct recipe *recipe) PER_ISA(corners_fetch);
// Gives all corners of each primitive the values of its last.
void corners_flatten(struct tile *tile, enum raster_primitive primitive, int attribute, int count)
	PER_ISA(corners_flatten);
