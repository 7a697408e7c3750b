// Which tiles of a surface have changed, and when.
#pragma once

#include "frame/frame.h"
#include "frame/pixels.h"

enum { FOOTPRINT_COLUMNS = 32, FOOTPRINT_ROWS = 16 };

// A set of tiles, folded into a fixed size. Unlike a rectangle, it stays sparse for things that are far
// apart.
struct footprint {
	uint64_t row_pairs[FOOTPRINT_ROWS / 2];
};

static inline void footprint_join(
	struct footprint *restrict footprint, const struct footprint *restrict other) {
#pragma GCC unroll 8
	for (size_t i = 0; i < LENGTH(footprint->row_pairs); i++) {
		footprint->row_pairs[i] |= other->row_pairs[i];
	}
}

static inline bool footprints_meet(const struct footprint *a, const struct footprint *b) {
	uint64_t common = 0;
#pragma GCC unroll 8
	for (size_t i = 0; i < LENGTH(a->row_pairs); i++) {
		common |= a->row_pairs[i] & b->row_pairs[i];
	}
	return common != 0;
}

// `tiles` is in columns and rows.
void footprint_add(struct footprint *footprint, struct area tiles);

struct tile_history {
	_Atomic uint64_t changed; // the number of the last counted draw in which it did, or of the next
	atomic_bool is_stale; // in the backdrop
};

// Zeroed has no tiles.
struct damage {
	struct area surface;
	int columns, rows;
	uint64_t draws; // counted so far
	struct tile_history *tiles;
	_Atomic uint64_t row_changes[RASTER_MAX_SURFACE_SIZE / RASTER_TILE_SIZE]; // the latest in each row
	uint8_t *chosen;
};

// Some tiles to draw. It lasts until the next choice.
struct tile_choice {
	const struct damage *damage;
	const uint8_t *tiles;
	struct footprint footprint;
	size_t count;
};

// All of the new surface has changed. Returns false when out of memory.
bool damage_resize(struct damage *damage, struct area surface);
void damage_finish(struct damage *damage);

// The columns and rows that an area of pixels reaches.
static inline struct area damage_tiles(const struct damage *damage, struct area area) {
	area = area_intersect(area, damage->surface);
	return area_is_empty(area) ? (struct area){ 0 } : area_cells(area, RASTER_TILE_SIZE);
}

// Any number of threads may add at once.
void damage_add(struct damage *damage, struct area area, bool is_in_backdrop);
// What the next counted draw changes.
void damage_describe(const struct damage *damage, struct frame_damage *result);

enum tile_filter { TILES_OUTSIDE, TILES_INSIDE, TILES_STALE_INSIDE };

// Those that a surface of this age lacks, and that lie outside or inside the tiles of `area`.
struct tile_choice damage_choose(
	struct damage *damage, unsigned age, enum tile_filter filter, struct area area);
// The backdrop now holds the tiles of the last choice.
void damage_refresh(struct damage *damage);
bool tile_choice_meets(const struct tile_choice *choice, struct area area);
