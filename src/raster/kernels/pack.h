// Packs the pixels of patches into a batch, so that no lane is idle. Both functions take patches while they
// fit, set the batch's count, and return the first patch that does not.
#pragma once

#include <assert.h>

#include "raster/kernels/interpolate.h"

enum { WHOLE_BLOCK = (1 << BLOCK_PIXELS) - 1, LAST_PATCH_START = BATCH_SIZE - BLOCK_PIXELS };

// Idle lanes repeat the last place.
INLINE void finish_packing(struct tile *tile, int32_t *packed, size_t count) {
	assert(count > 0);
	unrolled (i, 2) {
		vi_store(packed + count + i * LANES, vi_splat(packed[count - 1]));
	}
	tile->batch.count = (int)howmany(count, LANES);
	tile->worker->stats.counters[RASTER_FRAGMENTS_SHADED] += count;
	tile->worker->stats.counters[RASTER_LANES_SHADED] += roundup(count, LANES);
}

INLINE size_t pixels_count(unsigned pixels) {
	if (LANES > 4) {
		return __builtin_popcount(pixels);
	}
	// The oldest CPUs have no instruction for it.
	size_t count = 0;
	for (int part = 0; pixels != WHOLE_BLOCK && part < PARTS; part++) {
		count += lanes_count(pixels >> part * LANES & ALL_LANES);
	}
	return pixels == WHOLE_BLOCK ? BLOCK_PIXELS : count;
}

// Gives each pixel its flat primitive's colour.
INLINE struct patch *pack_colors(struct tile *tile, struct patch *patch, const struct patch *end) {
	int32_t *colors = tile->batch.colors;
	size_t count = 0;
	do {
		unsigned pixels = covered_pixels(patch->coverage);
		vi color = vi_splat(tile->group.colors[patch->place]);
		unrolled (part, PARTS) {
			vi_store(colors + count + part * LANES, color);
		}
		count += pixels_count(pixels);
		for (int more = patch->more; more > 0; more--, count += BLOCK_PIXELS) {
			unrolled (part, PARTS) {
				vi_store(colors + count + part * LANES, color);
			}
		}
	} while (++patch < end && count + (size_t)patch->more * BLOCK_PIXELS <= LAST_PATCH_START);
	finish_packing(tile, colors, count);
	return patch;
}

// Says where each pixel is, and whose.
INLINE struct patch *pack_fragments(
	struct tile *tile, struct patch *patch, const struct patch *end, struct fragments *restrict fragments) {
	int32_t *packed = fragments->packed;
	size_t count = 0;
	fragments->first_place = patch->place;
	do {
		size_t place = patch->place, block = patch->block;
		unsigned pixels = covered_pixels(patch->coverage);
		size_t x = block % TILE_COLUMNS * BLOCK_SIZE, y = block / TILE_COLUMNS * BLOCK_SIZE;
		vi values[PARTS], corner = vi_splat((int)(x | y << FRAGMENT_Y_SHIFT | place << FRAGMENT_PLACE_SHIFT));
		unrolled (part, PARTS) {
			vi pixel = vi_lanes() + part * LANES;
			values[part] = corner | pixel % BLOCK_SIZE | pixel / BLOCK_SIZE << FRAGMENT_Y_SHIFT;
		}
		if (pixels == WHOLE_BLOCK) {
			for (int left = patch->more; left >= 0; left--, count += BLOCK_PIXELS) {
				unrolled (part, PARTS) {
					vi_store(packed + count + part * LANES, values[part]);
					values[part] += BLOCK_SIZE;
				}
			}
		} else {
			unrolled (part, PARTS) {
				unsigned bits = pixels >> part * LANES & ALL_LANES;
				vi_store(packed + count, vi_permute(values[part], vorder_compress(bits)));
				count += lanes_count(bits);
			}
		}
		fragments->ends[place] = (int)count;
	} while (++patch < end && count + (size_t)patch->more * BLOCK_PIXELS <= LAST_PATCH_START);
	fragments->last_place = patch[-1].place;
	finish_packing(tile, packed, count);
	return patch;
}
