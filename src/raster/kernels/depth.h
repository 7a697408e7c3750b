// A tile's z-buffer. It keeps patches, and works out depths only at samples that bounds leave in doubt.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/patch.h"

// The share of a depth that bounds allow for rounding.
#define DEPTH_SLACK 0x1p-14f
// Above zero, which is the depth of a sample that a shape does not cover.
#define DEPTH_FAR 0x1p-100f

// Depth at the middle of the tile's first pixel, and its change per pixel.
struct depth_plane {
	_Alignas(16) float origin;
	float slope_x, slope_y;
};

struct depth_buffer {
	// For each block: the halves of the coverage that nothing has yet, and bounds on the depths of the rest.
	ALIGNED int32_t open[2][TILE_BLOCKS];
	float farthest[TILE_BLOCKS], nearest[TILE_BLOCKS];
	uint64_t contested[TILE_BLOCKS]; // samples where the last patch may not be the nearest
	uint16_t rows[TILE_BLOCKS]; // in `samples`: the block's own, or the last, which is all far
	float samples[(TILE_BLOCKS + 1) * MAX_SAMPLES * BLOCK_PIXELS]; // by row, then sample, then pixel
	bool is_contested;
	int sample_count;
	size_t settled; // so many patches are in `samples`
	const struct array *visits; // these two say which of two patches is earlier in the scene
	const struct draw *draws;
	struct opaque_patches patches;
	struct depth_plane planes[OPAQUE_PATCH_ROOM]; // for each patch
};

// The standard positions, in subpixels from the middle of the pixel.
INLINE int sample_x(int samples, int sample) {
	return samples == 1 ? 0 : (int[]){ -32, 96, -96, 32 }[sample];
}

INLINE int sample_y(int samples, int sample) {
	return samples == 1 ? 0 : (int[]){ -96, -32, 32, 96 }[sample];
}

// Which of a vector of blocks are wholly nearer than `depth`.
INLINE vm depth_hides_blocks(const struct depth_buffer *buffer, size_t first, vf depth) {
	return vi_equal(vi_load(buffer->open[0] + first) | vi_load(buffer->open[1] + first), vi_splat(0)) &
		vf_less(depth, vf_load(buffer->farthest + first));
}

void depth_clear(struct depth_buffer *buffer, int samples, const struct array *visits,
	const struct draw *draws) PER_ISA(depth_clear);
// Whether all of `blocks` is nearer than `depth`.
bool depth_hides(const struct depth_buffer *buffer, struct area blocks, float depth) PER_ISA(depth_hides);
// Leaves room for the patches of a vector of shapes.
void depth_make_room(struct depth_buffer *buffer) PER_ISA(depth_make_room);
// The samples of a block in which a plane is nearer than every patch, or `with_ties`, no further.
uint64_t depth_test(struct depth_buffer *buffer, size_t block, const struct depth_plane *plane,
	bool with_ties) PER_ISA(depth_test);
// Returns the parts of the patches that show. No more may be added.
struct patch_range depth_finish(struct depth_buffer *buffer) PER_ISA(depth_finish);
