// Sets up the edge functions and depth planes of a vector of shapes, relative to a tile.
#pragma once

#include "raster/kernels/assemble.h"
#include "raster/kernels/depth.h"

enum {
	SMALL_SPAN = 4, // blocks
	PAIR_LANE_SHIFT = 8,
};

// A sample of pixel (x, y) is inside where a * x + b * y + offset >= 0, for every edge.
struct edges {
	ALIGNED int32_t a[4][LANES], b[4][LANES], offsets[4][MAX_SAMPLES][LANES];
	// At a block's first pixel, a * x + b * y is above `touch` if any sample is inside, and from `fill` all
	// are.
	int32_t touch[4][LANES], fill[4][LANES];
	struct depth_plane planes[LANES];
	float slope_x[LANES], slope_y[LANES];
	float middle[LANES], range[LANES]; // the depth in the first block, and how far that of any block strays
	float nearest[LANES], farthest[LANES];
	int32_t left[LANES], top[LANES], right[LANES], bottom[LANES]; // blocks, all inclusive
	// For a shape within SMALL_SPAN blocks each way: a bit for each that it touches, row by row.
	int32_t touched[LANES];
	int32_t corner[LANES]; // the name of the pair for its top left block
	// For a thin one, in each row from its top: the name of the first pair, and how many there are.
	int32_t row_starts[TILE_COLUMNS][LANES], row_lengths[TILE_COLUMNS][LANES];
	unsigned small, thin; // the rest are likely to fill some blocks
	// 16 bits will do within a block. Each even offset then also holds the next sample's, in its high half,
	// or with one sample the offset two rows down.
	bool is_narrow;
};

struct tile_frame {
	int x, y; // of the tile on the surface
	struct area area; // of the view in the tile
	int samples;
	float shift_x, shift_y; // pixels are shaded this far from their middles
	struct exposure exposure; // which those three follow
};

void edges_set_up(struct edges *edges, const struct shapes *shapes, int first, const struct tile_frame *frame)
	PER_ISA(edges_set_up);
