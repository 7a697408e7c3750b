// A tile's colours while a view is drawn. A block has one colour for each pixel, until an edge splits it into
// samples.
#pragma once

#include "raster/kernels/lines.h"

// What blending does besides laying colours over by their alpha. Zero is nothing.
struct blending {
	const struct raster_state *factors;
	float opacity; // fades what the factors give
	const struct line_planes *smooth_lines; // by the lanes of the patches
};

struct canvas {
	ALIGNED int32_t is_split[TILE_BLOCKS];
	int32_t pixels[TILE_BLOCKS][BLOCK_PIXELS]; // of a split block, the first sample
	int32_t samples[TILE_BLOCKS][MAX_SAMPLES - 1][BLOCK_PIXELS];
	int32_t backdrop[TILE_BLOCKS][BLOCK_PIXELS];
	int32_t sums[TILE_PIXELS * 2]; // of exposures: the halves of a struct channels, in turn
	struct blending blending;
};

// Patches are drawn between these two, and then mixed with `under` if `opacity` is below 1. What `covered`,
// if given, has in front is going to be painted over.
void canvas_begin_view(struct canvas *canvas, const struct layer *under, float opacity,
	const struct depth_buffer *covered) PER_ISA(canvas_begin_view);
void canvas_end_view(struct canvas *canvas, float opacity) PER_ISA(canvas_end_view);

// Adds up exposures, and after the last leaves their mean.
void canvas_accumulate(struct canvas *canvas, int index, int count) PER_ISA(canvas_accumulate);

// `colors` has one for each pixel that each patch covers, then a block's worth of padding.
void canvas_draw(struct canvas *canvas, const struct patch *patches, const struct patch *end,
	const int32_t *colors, int samples, bool blend) PER_ISA(canvas_draw);
