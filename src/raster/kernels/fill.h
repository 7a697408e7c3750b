// Turns cells into coverage, by a fill rule.
#pragma once

#include "raster/kernels/cells.h"

// `winding` is that at the tile's top left. Leaves the cells empty.
void fill_cells(struct cells *cells, int32_t winding, bool is_even_odd, const struct ink *ink)
	PER_ISA(fill_cells);
void fill_mask(struct raster_mask *mask, int column, int row, const struct pen_memory *memory,
	struct trace trace) PER_ISA(fill_mask);
