// A tile's z-buffer. It keeps patches, and works out depths only at samples that bounds leave in doubt.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/view/patch.h"

// The share of a depth that bounds allow for rounding.
#define DEPTH_SLACK 0x1p-14f
// Above zero, which is the depth of a sample that a shape does not cover.
#define DEPTH_FAR 0x1p-100f

// Depth at the middle of the tile's first pixel, and its change per pixel.
struct depth_plane {
	_Alignas(16) float origin;
	float slope_x, slope_y;
};

// In pixels, from the middle of one.
struct sample_places {
	float __attribute__((vector_size(4 * MAX_SAMPLES))) x, y;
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
	struct sample_places places;
	float ceiling; // some shape covers the whole tile, and is nowhere further than this
	size_t settled; // so many patches are in `samples`
	const struct array *visits; // these two say which of two patches is earlier in the scene
	const struct draw *draws;
	struct opaque_patches patches;
	struct depth_plane planes[OPAQUE_PATCH_ROOM]; // for each patch
};

// A plane's values at one sample of part of a block. Every depth comes from here, so that equal planes give
// equal bits.
INLINE vf depth_plane_at(const struct depth_plane *plane, size_t block, const struct sample_places *places,
	int samples, int sample, int part) {
	vf slope_x = vf_splat(plane->slope_x), slope_y = vf_splat(plane->slope_y);
	vf middle = plane->origin + slope_x * vf_load(block_columns[block % TILE_COLUMNS].real) +
		slope_y * vf_load(block_rows[block / TILE_COLUMNS].real + part * LANES);
	return samples == 1 ? middle : middle + (plane->slope_x * places->x + plane->slope_y * places->y)[sample];
}

// Which of a vector of blocks are wholly nearer than `depth`.
INLINE vm depth_hides_blocks(const struct depth_buffer *buffer, size_t first, vf depth) {
	return vi_equal(vi_load(buffer->open[0] + first) | vi_load(buffer->open[1] + first), vi_splat(0)) &
		vf_less(depth, vf_load(buffer->farthest + first));
}

void depth_clear(struct depth_buffer *buffer, const struct exposure *exposure, const struct array *visits,
	const struct draw *draws) PER_ISA(depth_clear);
// Whether all of `blocks` is nearer than `depth`.
bool depth_hides(const struct depth_buffer *buffer, struct area blocks, float depth) PER_ISA(depth_hides);
// Leaves room for the patches of a vector of shapes.
void depth_make_room(struct depth_buffer *buffer) PER_ISA(depth_make_room);
// The samples of a block in which a plane is nearer than every patch, or `with_ties`, no further.
uint64_t depth_test(struct depth_buffer *buffer, size_t block, const struct depth_plane *plane,
	bool with_ties) PER_ISA(depth_test);
// Forgets all patches, for a shape that covers the tile in front of them, and is nowhere further than
// `depth`.
void depth_start_over(struct depth_buffer *buffer, float depth) PER_ISA(depth_start_over);
// A plain z-buffer's step, for after depth_finish(): cuts each patch in turn to the samples that pass, and
// perhaps stores their depths. They are no runs, and `planes` has one for each lane.
void depth_compare(struct depth_buffer *buffer, struct patch_range patches, const struct depth_plane *planes,
	enum raster_depth_test test, bool writes) PER_ISA(depth_compare);
// Writes the depths of a tile with one sample, in rows that are `stride` apart. Where there is nothing, it is
// 0.
void depth_export(struct depth_buffer *buffer, float *depths, size_t stride) PER_ISA(depth_export);
// Likewise for each row of blocks: a row of how near they come, and then a row of how far they go.
void depth_export_bounds(const struct depth_buffer *buffer, float *bounds, size_t stride)
	PER_ISA(depth_export_bounds);
// Returns the parts of the patches that show. No more may be added.
struct patch_range depth_finish(struct depth_buffer *buffer) PER_ISA(depth_finish);
