// Cuts polygons at the borders of tiles, so that each tile can find its coverage by itself.
//
// Coverage is summed down columns: an edge that runs to the right adds to the winding of all below it. So of
// the rest of a polygon, a tile needs only the winding at its top left and where edges cross its top.
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "raster/grid.h"
#include "raster/raster.h"

enum {
	PEN_BITS = 9,
	PEN_PIXEL = 1 << PEN_BITS,
	PEN_TILE = TILE_SIZE * PEN_PIXEL,
	PEN_ROWS = RASTER_MAX_SURFACE_SIZE / TILE_SIZE + 2,
	CHAIN_PADDING = 16, // words that may be read past the last point
};

// Points that are joined within one tile.
struct chain {
	uint32_t next; // link to another of the same path and tile
	uint32_t count : 30, comes_from_above : 1, leaves_above : 1;
	uint32_t points[]; // x | y << 16, each from 0 to PEN_TILE
};

// What a tile has of a path.
struct trace {
	int32_t winding;
	uint32_t chain; // a link; 0 if no edge is in the tile
};

// Zeroed is empty.
struct pen_memory {
	struct array words; // chains, which pile up until the owner clears it
	struct array slots; // struct trace, for each tile and a ring around them; zero between paths
};

// Its coordinates are in 1/PEN_PIXEL of a pixel, from one tile above and left of the surface. The ring of
// tiles around the surface stands for all that is outside it.
struct pen {
	struct pen_memory *memory;
	int columns, rows; // of the surface
	struct area tiles; // that are wanted, if they are also marked
	const uint8_t *marks; // or NULL
	const atomic_bool *cancel; // or NULL
	bool out_of_memory;
	int column, row;
	size_t chain; // where the open one starts, in words
	bool comes_from_above;
	int top, bottom; // the rows that have been visited
	struct {
		uint8_t left, right;
	} spans[PEN_ROWS];
};

typedef void pen_receiver(void *context, int column, int row, struct trace trace);

// The fields up to `cancel` are set, and the rest zero. Returns false when out of memory.
bool pen_begin(struct pen *pen);
// Hands over each wanted tile that has edges or lies inside. Returns false when out of memory.
bool pen_end(struct pen *pen, pen_receiver *receive, void *context);
void pen_memory_finish(struct pen_memory *memory);

// Its points are in pixels, and within OUTLINE_GUARD of the surface.
void pen_polygon(struct pen *pen, const struct point *points, size_t count);
// Adds a pixel of the surface to a chain whose points are not joined.
void pen_dot(struct pen *pen, int x, int y);

static inline const struct chain *chain_at(const struct pen_memory *memory, uint32_t link) {
	return (const struct chain *)((const uint32_t *)memory->words.items + link - 1);
}

static inline bool pen_stopped(const struct pen *pen) {
	return pen->out_of_memory || (pen->cancel && *pen->cancel);
}
