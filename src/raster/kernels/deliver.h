// Takes finished tiles to a job's targets.
#pragma once

#include "raster/kernels/canvas.h"

// `x` and `y` are where the layer's top left is in the picture. With a canvas, the pixels are in that, and
// the layer is spare.
void deliver_tile(const struct raster_job *job, struct layer *layer, const struct canvas *canvas, int x,
	int y) PER_ISA(deliver_tile);

// Fills a tile of a scaled target, as it stands upright, from its copy. The layer is spare.
void deliver_scaled(const struct raster_target *target, struct layer *layer, struct area tile)
	PER_ISA(deliver_scaled);
