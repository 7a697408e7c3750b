// Texture filtering, in two steps, so that texels come from memory while other work is done.
#pragma once

#include "raster/kernels/footprint.h"

void sample_prefetch(const struct sample_plan *plan) PER_ISA(sample_prefetch);
// Multiplies tints by the texels, and meanwhile prefetches for `next`.
void sample_filter(const struct sample_plan *plan, const struct sample_plan *next, const struct tints *tints,
	int32_t *colors) PER_ISA(sample_filter);
// Plans and filters at once, for any texture.
void sample_now(struct batch *batch, const struct raster_texture *texture, int32_t *texels)
	PER_ISA(sample_now);
