// Texture filtering, in two steps, so that texels come from memory while other work is done.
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
	struct footprint fine[BATCH_VECTORS], coarse[BATCH_VECTORS];
	vs coarseness[BATCH_VECTORS];
};

// From uvs, and mip levels if the texture has them.
void sample_plan(const struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan)
	PER_ISA(sample_plan);
void sample_prefetch(const struct sample_plan *plan) PER_ISA(sample_prefetch);
// Multiplies tints by the texels, and meanwhile prefetches for `next`.
void sample_filter(const struct sample_plan *plan, const struct sample_plan *next, const struct tints *tints,
	int32_t *colors) PER_ISA(sample_filter);
