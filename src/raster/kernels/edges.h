// Sets up the edge functions and depth planes of a vector of shapes, relative to a tile.
#pragma once

#include "raster/kernels/assemble.h"
#include "raster/kernels/depth.h"

enum { SMALL_SPAN = 4 }; // blocks

// A sample of pixel (x, y) is inside where a * x + b * y > limit, for every edge.
struct edges {
	ALIGNED int32_t a[4][LANES], b[4][LANES], limit[4][MAX_SAMPLES][LANES];
	// The limits for a block's first pixel: to have any sample inside, and to have all.
	int32_t touch[4][LANES], fill[4][LANES];
	float origin[LANES], slope_x[LANES], slope_y[LANES], nearest[LANES];
	float to_sample[MAX_SAMPLES][LANES]; // depth, from the middle of a pixel
	int32_t left[LANES], top[LANES], right[LANES], bottom[LANES]; // blocks, all inclusive
	// For a shape within SMALL_SPAN blocks each way: a bit for each that it touches, row by row.
	int32_t touched[LANES];
	unsigned small;
};

struct tile_frame {
	int x, y; // of the tile on the surface
	struct area area; // of the view in the tile
	int samples;
};

void edges_set_up(struct edges *edges, const struct shapes *shapes, int first, const struct tile_frame *frame)
	PER_ISA(edges_set_up);

INLINE struct depth_plane edges_plane(const struct edges *edges, size_t lane) {
	return (struct depth_plane){ edges->origin[lane], edges->slope_x[lane], edges->slope_y[lane] };
}
