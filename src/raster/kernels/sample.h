// Texture filtering, in two steps, so that texels come from memory while other work is done.
#pragma once

#include "raster/kernels/batch.h"

// The squares of four texels that one vector of places reads from one level.
struct footprint {
	int32_t corner[LANES];
	vs across, down;
};

struct sample_plan {
	bool two_levels;
	struct footprint fine[BATCH_ROOM / LANES], coarse[BATCH_ROOM / LANES];
	vs coarseness[BATCH_ROOM / LANES];
};

// From uvs, and mip levels if the texture has them.
void sample_plan(const struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan)
	PER_ISA(sample_plan);
// Multiplies batch->tints by the texels, into batch->colors.
void sample_filter(struct batch *batch, const struct raster_texture *texture, const struct sample_plan *plan)
	PER_ISA(sample_filter);
