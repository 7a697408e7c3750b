// Turns a cluster's primitives into shapes on the surface: transformed, clipped, snapped and culled.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/view/clip.h"

enum { MAX_SHAPES = CLUSTER_SIZE * (CLIP_MAX_VERTICES - 2), SHAPE_ROOM = MAX_SHAPES + MAX_LANES };

// Triangles, or for lines and points parallelograms, whose fourth corner is 0 + 2 - 1. All are clockwise.
// A line starts between corners 0 and 1, and runs as from 1 to 2.
struct shapes {
	int count;
	int sides;
	ALIGNED int32_t x[3][SHAPE_ROOM], y[3][SHAPE_ROOM]; // in subpixels
	float depth[3][SHAPE_ROOM];
	int32_t source[SHAPE_ROOM]; // the primitive's place in its cluster, plus assembly.first_source
};

// A smooth line's shape reaches this much further than the line, in pixels: past each end, and to each side.
#define SMOOTH_END 0.5f
#define SMOOTH_SIDE 0.71f

struct assembly {
	const struct view *view;
	const struct draw *draw;
	const struct cluster *cluster;
	uint64_t primitives;
	bool needs_clipping;
	int32_t first_source;
	struct area area; // shapes whose box holds none of its samples are left out
	const struct exposure *exposure;
};

void assemble_shapes(const struct assembly *assembly, struct shapes *shapes) PER_ISA(assemble_shapes);
// How many pixels of stipple each of the cluster's lines takes.
void assemble_lengths(const struct assembly *assembly, float lengths[CLUSTER_SIZE]) PER_ISA(assemble_lengths);

INLINE void shapes_load(const struct shapes *shapes, int first, vi x[3], vi y[3], vf depth[3]) {
	unrolled (corner, 3) {
		x[corner] = vi_load(shapes->x[corner] + first);
		y[corner] = vi_load(shapes->y[corner] + first);
		depth[corner] = vf_load(shapes->depth[corner] + first);
	}
}

struct depth_slopes {
	vf x, y; // per pixel
	vf area; // twice that of the three corners
};

INLINE struct depth_slopes find_depth_slopes(const vi x[3], const vi y[3], const vf depth[3]) {
	vi x1 = x[1] - x[0], y1 = y[1] - y[0], x2 = x[2] - x[0], y2 = y[2] - y[0];
	vf estimate;
	vi exact = saturating_dot(x1, y2, -y1, x2, &estimate);
	vf scale = (float)SUBPIXELS / vf_select(vf_less(estimate, vf_splat(0x1p30f)), vf_from(exact), estimate);
	vf rise1 = depth[1] - depth[0], rise2 = depth[2] - depth[0];
	return (struct depth_slopes){ (rise1 * vf_from(y2) - rise2 * vf_from(y1)) * scale,
		(rise2 * vf_from(x1) - rise1 * vf_from(x2)) * scale, estimate };
}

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

// The border between pixels that is nearest to a place in subpixels. A pixel's middle goes to the one before.
INLINE vi nearest_border(vi place) {
	return (place + (SUBPIXELS / 2 - 1)) >> SUBPIXEL_BITS;
}
