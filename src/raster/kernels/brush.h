// The colours of paints, and the coverage of soft boxes.
//
// `area` is in the surface's pixels, within one tile and not empty. `tile` stands for that whole tile, in
// rows of TILE_SIZE, and is aligned. Only the area's rows are written, in whole aligned vectors, so a few
// pixels to its left and right are lost. What a pixel gets does not depend on the area.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/page/brush.h"

// Premultiplied ARGB8888.
void brush_fill(const struct brush *brush, struct area area, int32_t *tile) PER_ISA(brush_fill);

// From 0 to 255, for a box whose blur is above 0.
void soft_box_cover(const struct raster_rounded_box *box, struct area area, int32_t *tile)
	PER_ISA(soft_box_cover);
// Where that is 255 throughout, and need not be asked for. It may be empty.
struct area soft_box_middle(const struct raster_rounded_box *box) PER_ISA(soft_box_middle);
