// How the surface is divided: tiles of blocks of pixels of subpixels.
#pragma once

#include <stdbool.h>

#include "base/util.h"

enum {
	SUBPIXEL_BITS = 8,
	SUBPIXELS = 1 << SUBPIXEL_BITS,
	BLOCK_SIZE = 4,
	BLOCK_PIXELS = BLOCK_SIZE * BLOCK_SIZE,
	TILE_SIZE = 64,
	TILE_COLUMNS = TILE_SIZE / BLOCK_SIZE, // of blocks
	TILE_BLOCKS = TILE_COLUMNS * TILE_COLUMNS,
	MAX_SAMPLES = 4,
	// The guard band, in pixels: geometry inside it needs no clipping. With the largest point on its
	// border it is under 2^22 subpixels wide, which keeps edge functions within 32 bits.
	GUARD_LOW = -3840,
	GUARD_HIGH = 12032,
};

// The right and bottom are just outside it.
struct area {
	int left, top, right, bottom;
};

static inline struct area area_intersect(struct area a, struct area b) {
	return (struct area){ MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
		MIN(a.bottom, b.bottom) };
}

static inline bool area_is_empty(struct area area) {
	return area.left >= area.right || area.top >= area.bottom;
}

static inline bool area_contains(struct area outer, struct area inner) {
	return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
		outer.bottom >= inner.bottom;
}

static inline struct area area_move(struct area area, int x, int y) {
	return (struct area){ area.left + x, area.top + y, area.right + x, area.bottom + y };
}

// An empty one adds nothing.
static inline struct area area_union(struct area a, struct area b) {
	if (area_is_empty(a) || area_is_empty(b)) {
		return area_is_empty(a) ? b : a;
	}
	return (struct area){ MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
		MAX(a.bottom, b.bottom) };
}

static inline struct area area_grow(struct area area, int margin) {
	return (struct area){ area.left - margin, area.top - margin, area.right + margin, area.bottom + margin };
}

static inline struct area area_scale(struct area area, int factor) {
	return (struct area){ area.left * factor, area.top * factor, area.right * factor, area.bottom * factor };
}

// Outwards, to multiples of a power of two.
static inline struct area area_align(struct area area, int size) {
	return (struct area){ area.left & -size, area.top & -size, (area.right + size - 1) & -size,
		(area.bottom + size - 1) & -size };
}

// The cells of a coarser grid that the area reaches. It has no negative coordinates.
static inline struct area area_cells(struct area area, unsigned size) {
	return (struct area){ (int)(area.left / size), (int)(area.top / size), (int)howmany(area.right, size),
		(int)howmany(area.bottom, size) };
}

static inline bool area_cuts_blocks(struct area area) {
	return (area.left | area.top | area.right | area.bottom) % BLOCK_SIZE != 0;
}

static inline struct area tile_area(int column, int row) {
	return area_move((struct area){ 0, 0, TILE_SIZE, TILE_SIZE }, column * TILE_SIZE, row * TILE_SIZE);
}
