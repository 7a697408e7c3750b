// Turns a cluster's primitives into shapes on the surface: transformed, clipped, snapped and culled.
#pragma once

#include "raster/clip.h"
#include "raster/kernels/kernel.h"

enum { MAX_SHAPES = CLUSTER_SIZE * (CLIP_MAX_VERTICES - 2), SHAPE_ROOM = MAX_SHAPES + MAX_LANES };

// Triangles, or for lines and points parallelograms, whose fourth corner is 0 + 2 - 1. All are clockwise.
struct shapes {
	int count;
	int sides;
	ALIGNED int32_t x[3][SHAPE_ROOM], y[3][SHAPE_ROOM]; // in subpixels
	float depth[3][SHAPE_ROOM];
	int32_t source[SHAPE_ROOM]; // the primitive's place in its cluster, plus assembly.first_source
};

struct assembly {
	const struct draw *draw;
	const struct cluster *cluster;
	uint64_t primitives;
	bool needs_clipping;
	int32_t first_source;
	struct area area; // shapes whose box holds none of its samples are left out
	int samples;
};

void assemble_shapes(const struct assembly *assembly, struct shapes *shapes) PER_ISA(assemble_shapes);

struct span {
	vi first, last;
};

// The columns of samples between the corners' x, or the rows between their y, in steps of 2^shift subpixels.
INLINE struct span sample_span(const vi corners[3], int sides, int shift) {
	vi low = vi_min(vi_min(corners[0], corners[1]), corners[2]);
	vi high = vi_max(vi_max(corners[0], corners[1]), corners[2]);
	if (sides == 4) {
		vi fourth = corners[0] + corners[2] - corners[1];
		low = vi_min(low, fourth);
		high = vi_max(high, fourth);
	}
	int half = 1 << (shift - 1);
	return (struct span){ (low + (half - 1)) >> shift, (high - (half + 1)) >> shift };
}

// Four samples make four columns and four rows to a pixel.
INLINE int sample_shift(int samples) {
	return samples == 1 ? SUBPIXEL_BITS : SUBPIXEL_BITS - 2;
}
