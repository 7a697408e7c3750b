// Warnock's subdivision, for large shapes. A shape that surrounds the tile, in front of all that is there,
// replaces it. Otherwise the same is asked of each block, and only the blocks in doubt go on to their
// samples.
#pragma once

#include "raster/kernels/merge.h"

// Makes patches of the blocks that a shape wins whole, lists pairs for the rest, and returns how many.
size_t warnock_survey(struct tile *tile, size_t lane, const struct covering *covering)
	PER_ISA(warnock_survey);
