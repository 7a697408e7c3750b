// Masks of glyphs. Those that no placement holds are dropped, oldest first, past a budget.
#pragma once

#include <sys/queue.h>

#include "text/face.h"
#include "text/text.h"

// Sizes and positions are in steps of a quarter pixel, so a glyph is within 1/8 pixel of where it should be.
enum { MASK_STEPS = 4, MASK_CACHE_BUDGET = 8 << 20 };

// All that a mask depends on, besides its glyph.
union mask_pose {
	struct {
		int64_t a : 14, b : 14, c : 14, d : 14; // the matrix from ems
		uint64_t x : 4, y : 4; // of its origin, within a pixel
	};
	uint64_t bits;
};

struct cached_mask {
	uint64_t glyph_serial, pose;
	struct raster_mask *mask;
	struct raster_rect rect; // from the pixel of its origin
	size_t holders;
	LIST_ENTRY(cached_mask) bucket;
	TAILQ_ENTRY(cached_mask) idle;
};

// Holding and releasing need the lock.
void cache_lock(struct glyph_cache *cache);
void cache_unlock(struct glyph_cache *cache);
// Returns NULL when out of memory.
struct cached_mask *cache_hold(struct glyph_cache *cache, const struct glyph *glyph, uint64_t pose);
void cache_release(struct glyph_cache *cache, struct cached_mask *mask);
// Takes the lock itself.
void cache_trim(struct glyph_cache *cache);
