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

enum block_depths { BLOCK_CLEAR, BLOCK_SAMPLED, BLOCK_PLANAR };

struct depth_buffer {
	// For each block. No sample is further than `farthest`, or nearer than `nearest`.
	ALIGNED float farthest[TILE_BLOCKS], nearest[TILE_BLOCKS];
	int32_t state[TILE_BLOCKS]; // enum block_depths
	float origin[TILE_BLOCKS], slope_x[TILE_BLOCKS], slope_y[TILE_BLOCKS];
	float clear[MAX_SAMPLES * BLOCK_PIXELS]; // stands in for the samples of any clear block
	float samples[TILE_BLOCKS * MAX_SAMPLES * BLOCK_PIXELS]; // by block, then sample, then pixel
};

// The standard positions, in subpixels from the middle of the pixel.
INLINE int sample_x(int samples, int sample) {
	return samples == 1 ? 0 : (int[]){ -32, 96, -96, 32 }[sample];
}

INLINE int sample_y(int samples, int sample) {
	return samples == 1 ? 0 : (int[]){ -96, -32, 32, 96 }[sample];
}

// Every depth is the sum of these two, so that equal planes give equal bits.
INLINE vf depth_at_pixels(struct depth_plane plane, size_t block, int part) {
	return plane.origin + plane.slope_x * vf_load(block_columns[block % TILE_COLUMNS].real) +
		plane.slope_y * vf_load(block_rows[block / TILE_COLUMNS].real + part * LANES);
}

INLINE vf depth_to_sample(vf slope_x, vf slope_y, int samples, int sample) {
	return slope_x * ((float)sample_x(samples, sample) / SUBPIXELS) +
		slope_y * ((float)sample_y(samples, sample) / SUBPIXELS);
}

INLINE float *depth_samples(struct depth_buffer *buffer, size_t block, int samples) {
	return buffer->samples + block * samples * BLOCK_PIXELS;
}

// Turns a planar block into a sampled one.
void depth_sample_plane(struct depth_buffer *buffer, size_t block, int samples) PER_ISA(depth_sample_plane);

// Where to read a block's depths.
INLINE const float *depth_read(struct depth_buffer *buffer, size_t block, int samples) {
	if (__builtin_expect(buffer->state[block] == BLOCK_PLANAR, false)) {
		depth_sample_plane(buffer, block, samples);
	}
	// Arithmetic, since a branch would be a toss-up.
	return buffer->clear +
		(-(ptrdiff_t)buffer->state[block] & (depth_samples(buffer, block, samples) - buffer->clear));
}

// Clears `area` to the far plane, and lets nothing pass in the rest of the blocks that it reaches.
void depth_clear(struct depth_buffer *buffer, struct area area, int samples) PER_ISA(depth_clear);
// Whether all of `blocks` is nearer than `depth`. Brings their bounds up to date.
bool depth_hides(struct depth_buffer *buffer, struct area blocks, float depth, int samples)
	PER_ISA(depth_hides);
