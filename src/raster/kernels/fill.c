#include "raster/kernels/fill.h"

#include "raster/page/mask.h"

// Goes down a strip, adding up its cells and clearing them.
struct sweep {
	vi sums;
	vf scale;
	int32_t *changes;
	bool is_even_odd;
};

INLINE void take_row(struct sweep *sweep, size_t y) {
	sweep->sums += vi_load(sweep->changes + y * TILE_SIZE);
	vi_store(sweep->changes + y * TILE_SIZE, vi_splat(0));
}

INLINE vi next_share(void *context, int y) {
	struct sweep *sweep = context;
	take_row(sweep, (unsigned)y);
	vi sums =
		sweep->is_even_odd ? ((sweep->sums + CELL_FULL) & (2 * CELL_FULL - 1)) - CELL_FULL : sweep->sums;
	return vi_round(vf_min(vf_abs(vf_from(sums)), vf_splat(CELL_FULL)) * sweep->scale);
}

INLINE void fill_as(struct cells *cells, int32_t winding, bool is_even_odd, const struct ink *ink) {
	uint64_t above = rows_between(0, ink->area.top), below = rows_between(ink->area.bottom, TILE_SIZE);
	for (int strip = 0; strip < STRIPS; strip++) {
		int x = strip * LANES;
		uint64_t rows = cells->rows[strip] | cells->rows[strip] << 1;
		if (!rows && !winding) {
			continue;
		}
		cells->rows[strip] = 0;
		struct sweep sweep = { vi_splat(winding * CELL_FULL), ink_strengths(ink, x) * (1.0f / CELL_FULL),
			cells->changes + x, is_even_odd };
		each_bit (y, rows & above) {
			take_row(&sweep, y);
		}
		ink_strips(ink, x, 1, rows, next_share, &sweep);
		each_bit (y, rows & below) {
			take_row(&sweep, y);
		}
	}
}

void fill_cells(struct cells *cells, int32_t winding, bool is_even_odd, const struct ink *ink) {
	cells_settle(cells);
	if (!ink->source && !is_even_odd) {
		struct ink plain = *ink;
		plain.source = NULL;
		fill_as(cells, winding, false, &plain);
	} else {
		fill_as(cells, winding, is_even_odd, ink);
	}
}

// Most masks are far smaller than a tile, and the other cells are never read.
static void clear_cells(struct cells *cells, int width, int height) {
	for (int y = 0; y < height; y++) {
		unrolled (strip, STRIPS) {
			if (strip * LANES < width) {
				vi_store(cells->changes + y * TILE_SIZE + strip * LANES, vi_splat(0));
			}
		}
	}
	memset(cells->rows, 0, sizeof(cells->rows));
	cells->waiting.count = 0;
	cells->cancel = NULL;
}

void fill_mask(
	struct raster_mask *mask, int column, int row, const struct pen_memory *memory, struct trace trace) {
	struct area area =
		area_intersect(tile_area(column, row), (struct area){ 0, 0, mask->width, mask->height });
	struct cells cells;
	clear_cells(&cells, area.right - area.left, area.bottom - area.top);
	cells_add(&cells, memory, trace.chain, CHAIN_SMOOTH);
	cells_settle(&cells);
	for (int x = area.left; x < area.right; x += LANES) {
		struct sweep sweep = { vi_splat(trace.winding * CELL_FULL), vf_splat(255.0f / CELL_FULL),
			cells.changes + x - area.left, false };
		for (int y = area.top; y < area.bottom; y++) {
			vi levels = next_share(&sweep, y - area.top);
			for (int lane = 0; lane < MIN(LANES, area.right - x); lane++) {
				mask->coverage[(size_t)y * mask->width + x + lane] = (uint8_t)levels[lane];
			}
		}
	}
}
