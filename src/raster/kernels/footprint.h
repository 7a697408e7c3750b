// Works out which texels a batch reads, and their weights, for every filter and wrap mode.
#pragma once

#include "raster/kernels/batch.h"

// The squares of four texels that one vector of places reads from one level.
struct footprint {
	int32_t corner[LANES];
	vs across, down;
};

struct sample_plan {
	const struct raster_texture *texture;
	size_t count; // of vectors
	bool two_levels;
	bool is_nearest; // each place reads only the corner of its fine footprint
	struct footprint fine[BATCH_VECTORS], coarse[BATCH_VECTORS];
	vs coarseness[BATCH_VECTORS];
	vm takes_nearest[BATCH_VECTORS];
};

// From uvs, and mip levels if the texture needs them. For a 3D texture, plans as if for its first slice.
void plan_samples(struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan)
	PER_ISA(plan_samples);
// Takes one level of such a plan to the two slices around each place, which stand in for two levels.
void plan_slices(const struct batch *batch, const struct sample_plan *levels, bool coarser,
	struct sample_plan *slices) PER_ISA(plan_slices);
