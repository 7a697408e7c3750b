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
	uint16_t link; // to the last opaque patch of its block, or to the lane of a pending shape
};

enum {
	MOST_VISIBLE_PATCHES = TILE_BLOCKS * BLOCK_PIXELS * MAX_SAMPLES,
	OPAQUE_PATCH_ROOM = 2 * MOST_VISIBLE_PATCHES,
};

struct opaque_patches {
	size_t count;
	size_t linked; // so many are chained by block, which only ties need
	uint16_t latest[TILE_BLOCKS]; // plus one, like each link
	struct patch items[OPAQUE_PATCH_ROOM];
};

static inline uint64_t full_coverage(int samples) {
	return UINT64_MAX >> (64 - BLOCK_PIXELS * samples);
}

static inline unsigned covered_pixels(uint64_t coverage) {
	coverage |= coverage >> 32;
	return (uint16_t)(coverage | coverage >> 16);
}

// Cuts each patch to what shows, and returns the first of those that are left. They end where all did.
struct patch *patches_keep_visible(struct opaque_patches *patches);
// Makes room for MOST_VISIBLE_PATCHES more.
void patches_compact(struct opaque_patches *patches);
// Of the samples in which `challenger` is as near as what shows, those where it is earlier in the scene.
uint64_t patches_break_tie(struct opaque_patches *patches, struct patch challenger,
	const struct array *visits, const struct draw *draws);
