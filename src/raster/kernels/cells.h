// Finds the exact area of each pixel that edges enclose, as its difference from the pixel above.
#pragma once

#include "raster/kernels/ink.h"

enum {
	CELL_FULL = 2 * PEN_PIXEL * PEN_PIXEL, // one winding of a whole pixel
	EDGE_BATCH = 128,
};

struct edge_list {
	int count;
	int32_t from[2 * EDGE_BATCH + LANES], to[2 * EDGE_BATCH + LANES]; // as the points of chains
};

// Zeroed is empty.
struct cells {
	ALIGNED int32_t changes[TILE_PIXELS + TILE_SIZE]; // the last row is never read
	uint64_t rows[STRIPS]; // only those with a bit, and the next after each, have changes
	struct edge_list waiting;
	const atomic_bool *cancel; // or NULL; once it is set, edges are dropped
};

enum chain_style { CHAIN_SMOOTH, CHAIN_ALIASED, CHAIN_DOTS };

// Adds a chain and all that it links to. They are all counted after cells_settle().
void cells_add(struct cells *cells, const struct pen_memory *memory, uint32_t link, enum chain_style style)
	PER_ISA(cells_add);
void cells_settle(struct cells *cells) PER_ISA(cells_settle);
