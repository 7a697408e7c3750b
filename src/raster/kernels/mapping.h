// Finds a map's texture coordinates at the corners of primitives, and sets up their planes.
#pragma once

#include "raster/kernels/tile.h"

// For the vector of primitives from `first`, whose divisor is set up.
void mapping_set_up(struct tile *tile, const struct recipe *recipe, int kind, int first,
	const struct weights *weights) PER_ISA(mapping_set_up);
