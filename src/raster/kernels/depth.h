// A tile's z-buffer. A block that one surface covers keeps only that surface's plane.
#pragma once

#include <math.h>

#include "raster/kernels/kernel.h"

// The share of a depth that bounds allow for rounding.
#define DEPTH_SLACK 0x1p-14f
// As a block's nearest depth, says that its samples have changed since its bounds were found.
#define DEPTH_STALE INFINITY

// Depth at the middle of the tile's first pixel, and its change per pixel.
struct depth_plane {
	float origin, slope_x, slope_y;
};

struct depth_buffer {
	// For each block. No sample is further than `farthest`, or nearer than `nearest`.
	ALIGNED float farthest[TILE_BLOCKS], nearest[TILE_BLOCKS];
	int32_t has_samples[TILE_BLOCKS];
	float origin[TILE_BLOCKS], slope_x[TILE_BLOCKS], slope_y[TILE_BLOCKS];
	float samples[TILE_BLOCKS * MAX_SAMPLES * BLOCK_PIXELS]; // by block, then sample, then pixel
};

// The standard positions, in subpixels from the middle of the pixel.
INLINE int sample_x(int samples, int sample) {
	return samples == 1 ? 0 : (int[]){ -32, 96, -96, 32 }[sample];
}

INLINE int sample_y(int samples, int sample) {
	return samples == 1 ? 0 : (int[]){ -96, -32, 32, 96 }[sample];
}

INLINE vf depth_at(struct depth_plane plane, unsigned block, int part, int samples, int sample) {
	vf depth = plane.origin + plane.slope_x * vf_from(block_x(block)) +
		plane.slope_y * vf_from(block_y(block, part));
	if (samples == 1) {
		return depth;
	}
	return depth +
		(plane.slope_x * ((float)sample_x(samples, sample) / SUBPIXELS) +
			plane.slope_y * ((float)sample_y(samples, sample) / SUBPIXELS));
}

// The block's samples, written out first if it has only a plane.
INLINE float *depth_samples(struct depth_buffer *buffer, unsigned block, int samples) {
	float *depths = buffer->samples + (size_t)block * samples * BLOCK_PIXELS;
	if (!buffer->has_samples[block]) {
		buffer->has_samples[block] = true;
		struct depth_plane plane = { buffer->origin[block], buffer->slope_x[block], buffer->slope_y[block] };
		unrolled (i, samples * PARTS) {
			vf_store(depths + i * LANES, depth_at(plane, block, i % PARTS, samples, i / PARTS));
		}
	}
	return depths;
}

// Clears `area` to the far plane, and lets nothing pass in the rest of the blocks that it reaches.
void depth_clear(struct depth_buffer *buffer, struct area area, int samples) PER_ISA(depth_clear);
// Whether all of `blocks` is nearer than `depth`. Brings their bounds up to date.
bool depth_hides(struct depth_buffer *buffer, struct area blocks, float depth, int samples)
	PER_ISA(depth_hides);
