// Patches: which samples of which block a primitive won.
//
// They stand in for a buffer of primitive ids. The last patch to cover a sample is the one that shows, and
// the patches of a primitive follow one another, which is the order that shading wants.
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "raster/grid.h"

struct draw;

struct patch {
	uint64_t coverage; // a bit for each pixel, for each sample in turn
	uint32_t source; // the visit's place in the tile * CLUSTER_SIZE + the primitive's in its cluster
	uint8_t block;
	uint8_t place; // of its primitive in the group being shaded
	uint8_t lane; // of its shape, while it is pending
	uint8_t more; // a run of whole blocks goes on for so many to the right
};

enum {
	LONGEST_RUN = 8, // blocks
	MOST_VISIBLE_PATCHES = TILE_BLOCKS * BLOCK_PIXELS * MAX_SAMPLES,
	OPAQUE_PATCH_ROOM = 2 * MOST_VISIBLE_PATCHES,
};

struct opaque_patches {
	size_t count;
	bool overlap; // some patch covers part of an earlier one
	size_t linked; // so many are chained by block, which only ties need
	uint16_t latest[TILE_BLOCKS]; // plus one, like each link
	uint16_t links[OPAQUE_PATCH_ROOM]; // to the patch before, in the same block
	struct patch items[OPAQUE_PATCH_ROOM];
	struct patch visible[MOST_VISIBLE_PATCHES + 1];
};

struct patch_range {
	struct patch *first, *end;
};

static inline uint64_t full_coverage(int samples) {
	return UINT64_MAX >> (64 - BLOCK_PIXELS * samples);
}

static inline uint64_t every_sample(unsigned pixels) {
	return pixels * (uint64_t)0x0001000100010001;
}

static inline unsigned covered_pixels(uint64_t coverage) {
	coverage |= coverage >> 32;
	return (uint16_t)(coverage | coverage >> 16);
}

// Copies out the parts that no later patch covers.
struct patch_range patches_find_visible(struct opaque_patches *patches);
// Makes room for MOST_VISIBLE_PATCHES more.
void patches_compact(struct opaque_patches *patches);
// Of the samples in which a patch is as near as those before it, the ones where it is earlier in the scene.
uint64_t patches_break_tie(struct opaque_patches *patches, size_t index, uint64_t tied,
	const struct array *visits, const struct draw *draws);
// Leaves out the visible patches of draws that hide their colour.
struct patch_range patches_drop_colorless(struct opaque_patches *patches, struct patch_range visible,
	const struct array *visits, const struct draw *draws);
// Returns the new end.
struct patch *patches_drop_empty(struct patch *first, const struct patch *end);
