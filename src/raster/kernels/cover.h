// Finds the samples that shapes cover and that pass the depth test, as patches.
#pragma once

#include "raster/kernels/tile.h"

// All but the first leave depth alone, and add to tile->pending patches that name their shapes' lanes.
enum cover_goal {
	COVER_OPAQUE, // adds to the patches of tile->depth
	COVER_BLEND,
	COVER_BLEND_IN_RUNS, // which only shading can take
	COVER_CANDIDATES, // also takes samples that are just as near as what is there
	COVER_UNTESTED, // leaves the depth test to the caller
};

// These take the vector of tile->shapes that starts at `first`.

void cover_shapes(struct tile *tile, int first, enum cover_goal goal) PER_ISA(cover_shapes);
// Makes opaque the patches that the last cover_shapes() found, as far as they still pass.
void cover_commit_pending(struct tile *tile, int first) PER_ISA(cover_commit_pending);
