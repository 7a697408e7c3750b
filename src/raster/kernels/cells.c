#include "raster/kernels/cells.h"

// The parts of edges that each lie in one pixel.
struct pieces {
	int count;
	int32_t from[EDGE_BATCH + LANES], to[EDGE_BATCH + LANES];
};

INLINE vi x_of(vi points) {
	return points & 0xffff;
}

INLINE vi y_of(vi points) {
	return (vi)((vu)points >> 16);
}

INLINE void add_change(struct cells *cells, size_t at, int32_t here, int32_t below) {
	cells->changes[at] += here;
	cells->changes[at + TILE_SIZE] += below;
	cells->rows[at % TILE_SIZE / LANES] |= (uint64_t)1 << at / TILE_SIZE;
}

static void add_pieces(struct cells *restrict cells, const struct pieces *pieces) {
	int32_t places[EDGE_BATCH], heres[EDGE_BATCH], belows[EDGE_BATCH];
	int count = pieces->count;
	for (int i = 0; i < count; i += LANES) {
		vi from = vi_load(pieces->from + i), to = vi_load(pieces->to + i);
		vi row = vi_min(vi_min(y_of(from), y_of(to)) >> PEN_BITS, vi_splat(TILE_SIZE - 1));
		vi width = x_of(to) - x_of(from), below = width * (y_of(from) + y_of(to) - row * 2 * PEN_PIXEL);
		vi_store(places + i, row * TILE_SIZE + (vi_min(x_of(from), x_of(to)) >> PEN_BITS));
		vi_store(heres + i, width * 2 * PEN_PIXEL - below);
		vi_store(belows + i, below);
	}
#pragma GCC unroll 2
	for (int i = 0; i < count; i++) {
		add_change(cells, (uint32_t)places[i], heres[i], belows[i]);
	}
}

// The first and last pixel that edges reach along one axis, less those that they only touch.
struct reach {
	vi first, last;
};

INLINE struct reach find_reach(vi from, vi to) {
	return (struct reach){ vi_min(from, to) >> PEN_BITS, (vi_max(from, to) - 1) >> PEN_BITS };
}

// Where edges cross the middle one of the pixel borders on their longer axis. `crosses` says which have any.
INLINE vi find_middles(vi from, vi to, vm *crosses) {
	struct reach x = find_reach(x_of(from), x_of(to)), y = find_reach(y_of(from), y_of(to));
	vm is_steep = vi_less(x.last - x.first, y.last - y.first);
	*crosses = vi_less(x.first, x.last) | vi_less(y.first, y.last);
	vi border = (vi_select(is_steep, y.first + y.last, x.first + x.last) + 1) >> 1 << PEN_BITS;
	vi dx = x_of(to) - x_of(from), dy = y_of(to) - y_of(from);
	vi part = border - vi_select(is_steep, y_of(from), x_of(from));
	vi across =
		vi_round(vf_from(part) * vf_from(vi_select(is_steep, dx, dy)) / vf_from(vi_select(is_steep, dy, dx)));
	return from + vi_select(is_steep, across + (part << 16), part + (across << 16));
}

// Halves edges until each is in one pixel. Unlike walking along them, this keeps every lane busy whatever
// their lengths, and has no branch to guess.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the pixels on one axis, so there are at most 13
static void split_edges(struct cells *cells, const int32_t *froms, const int32_t *tos, int count) {
	struct pieces pieces;
	struct edge_list halves;
	size_t piece_count = 0, half_count = 0;
	for (int i = 0; i < count; i += LANES) {
		vi from = vi_load(froms + i), to = vi_load(tos + i);
		vm crosses;
		vi middle = find_middles(from, to, &crosses);
		unsigned has_width = lanes_below(count - i) & ~vm_bits(vi_equal(x_of(from), x_of(to)));
		unsigned split = has_width & vm_bits(crosses);
		vorder order = vorder_compress(has_width & ~split);
		vi_store(pieces.from + piece_count, vi_permute(from, order));
		vi_store(pieces.to + piece_count, vi_permute(to, order));
		piece_count += lanes_count(has_width & ~split);
		order = vorder_compress(split);
		vi corners[] = { vi_permute(from, order), vi_permute(middle, order), vi_permute(to, order) };
		unrolled (half, 2) {
			vi_store(halves.from + half_count, corners[half]);
			vi_store(halves.to + half_count, corners[half + 1]);
			half_count += lanes_count(split);
		}
	}
	pieces.count = (int)piece_count;
	add_pieces(cells, &pieces);
	for (size_t done = 0; done < half_count; done += EDGE_BATCH) {
		split_edges(cells, halves.from + done, halves.to + done, (int)MIN(half_count - done, EDGE_BATCH));
	}
}

void cells_settle(struct cells *cells) {
	if (!cells->cancel || !*cells->cancel) {
		split_edges(cells, cells->waiting.from, cells->waiting.to, cells->waiting.count);
	}
	cells->waiting.count = 0;
}

static void add_smooth(struct cells *cells, const struct chain *chain) {
	struct edge_list *waiting = &cells->waiting;
	const int32_t *points = (const int32_t *)chain->points;
	for (int left = chain->count - 1; left > 0; left -= LANES, points += LANES) {
		if (waiting->count + LANES > EDGE_BATCH) {
			cells_settle(cells);
		}
		vi_store(waiting->from + waiting->count, vi_load(points));
		vi_store(waiting->to + waiting->count, vi_load(points + 1));
		waiting->count += MIN(left, LANES);
	}
}

// The first pixel whose centre is not before a coordinate.
INLINE int next_center(int coordinate) {
	return (coordinate + PEN_PIXEL / 2 - 1) >> PEN_BITS;
}

static void add_aliased(struct cells *cells, uint32_t from, uint32_t to) {
	bool is_leftward = (to & 0xffff) < (from & 0xffff);
	uint32_t left = is_leftward ? to : from, right = is_leftward ? from : to;
	int x = left & 0xffff, y = left >> 16, dx = (int)(right & 0xffff) - x, dy = (int)(right >> 16) - y;
	for (int column = next_center(x); column < next_center(x + dx); column++) {
		int part = column * PEN_PIXEL + PEN_PIXEL / 2 - x;
		int row = next_center((y * dx + dy * part + dx - 1) / dx);
		if (row < TILE_SIZE) {
			add_change(cells, row * TILE_SIZE + column, is_leftward ? -CELL_FULL : CELL_FULL, 0);
		}
	}
}

// An edge crosses the top of the tile at a point, and so changes the winding to its right.
static void add_crossing(struct cells *cells, uint32_t point, int sign, enum chain_style style) {
	int x = (int)(point & 0xffff);
	x = style == CHAIN_ALIASED ? next_center(x) * PEN_PIXEL : x;
	for (int strip = x / PEN_PIXEL / LANES; strip < STRIPS; strip++) {
		vi width = vi_min((vi_lanes() + strip * LANES + 1) * PEN_PIXEL - x, vi_splat(PEN_PIXEL));
		vi change = vi_max(width, vi_splat(0)) * 2 * PEN_PIXEL;
		cells->rows[strip] |= 1;
		int32_t *top = cells->changes + strip * LANES;
		vi_store(top, vi_load(top) + (sign < 0 ? -change : change));
	}
}

void cells_add(struct cells *cells, const struct pen_memory *memory, uint32_t link, enum chain_style style) {
	for (const struct chain *chain; link; link = chain->next) {
		chain = chain_at(memory, link);
		const uint32_t *points = chain->points;
		if (chain->comes_from_above) {
			add_crossing(cells, points[0], -1, style);
		}
		if (chain->leaves_above) {
			add_crossing(cells, points[chain->count - 1], 1, style);
		}
		if (style == CHAIN_SMOOTH) {
			add_smooth(cells, chain);
		}
		for (int i = 1; style == CHAIN_ALIASED && i < chain->count; i++) {
			add_aliased(cells, points[i - 1], points[i]);
		}
		for (int i = 0; style == CHAIN_DOTS && i < chain->count; i++) {
			size_t at = (points[i] >> 16) / PEN_PIXEL * TILE_SIZE + (points[i] & 0xffff) / PEN_PIXEL;
			add_change(cells, at, CELL_FULL, -CELL_FULL);
		}
	}
}
