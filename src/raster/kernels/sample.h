// Texture filtering.
#pragma once

#include "raster/kernels/batch.h"

// From uvs, and mip levels if the texture has them, to batch->texels.
void sample_batch(struct batch *batch, const struct raster_texture *texture) PER_ISA(sample_batch);
