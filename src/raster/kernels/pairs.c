#include "raster/kernels/pairs.h"

// What a loop is specialised for. Always a constant, so that it folds away.
struct style {
	int sides, samples;
	bool is_narrow; // a lane then holds two edge values of 16 bits
};

INLINE vi add(vi a, vi b, struct style style) {
	return style.is_narrow ? (vi)((vus)a + (vus)b) : a + b;
}

INLINE vi spread(vi a, struct style style) {
	return style.is_narrow ? (vi)vs_twice(a) : a;
}

INLINE vi pick(const int32_t values[LANES], vorder order) {
	return vi_permute(vi_load(values), order);
}

// The edge functions at a block's first pixel, and their steps to the next pixel and the next row.
struct walk {
	vi start[4], across[4], down[4];
};

// Shifts in, from the top, a bit for each pixel in turn: whether it is outside an edge, for one threshold.
INLINE vu sweep(vu outside, const struct walk *walk, const struct edges *edges, int threshold, vorder order,
	int pixels, struct style style) {
	vi values[4];
	unrolled (edge, style.sides) {
		values[edge] = add(walk->start[edge], pick(edges->offsets[edge][threshold], order), style);
	}
	unrolled (pixel, pixels) {
		vi signs = { 0 };
		unrolled (edge, style.sides) {
			signs |= values[edge];
			values[edge] =
				add(values[edge], (pixel + 1) % BLOCK_SIZE ? walk->across[edge] : walk->down[edge], style);
		}
		outside = outside >> 1 | ((vu)signs & (style.is_narrow ? 0x80008000 : 0x80000000));
		keep_order(outside);
	}
	return outside;
}

INLINE void find_coverage(
	const struct edges *edges, vorder order, vi x, vi y, vi coverage[2], struct style style) {
	struct walk walk;
	unrolled (edge, style.sides) {
		vi a = pick(edges->a[edge], order), b = pick(edges->b[edge], order), start = a * x + b * y;
		// Further inside than it takes to fill the block makes no difference, and might not fit.
		walk.start[edge] =
			spread(style.is_narrow ? vi_min(start, pick(edges->fill[edge], order)) : start, style);
		walk.across[edge] = spread(a, style);
		walk.down[edge] = spread(b - a * (BLOCK_SIZE - 1), style);
	}
	if (style.samples == 1) {
		vu outside = sweep((vu){ 0 }, &walk, edges, 0, order, BLOCK_PIXELS >> style.is_narrow, style);
		coverage[0] = (vi)(style.is_narrow ? (outside >> 8 & 0xff) | outside >> 16 : outside >> 16) ^ 0xffff;
		coverage[1] = vi_splat(0);
		return;
	}
	for (int half = 0; half < 2; half++) {
		vu outside = { 0 };
		for (int sample = 0; sample < 2 - style.is_narrow; sample++) {
			outside = sweep(outside, &walk, edges, 2 * half + sample, order, BLOCK_PIXELS, style);
		}
		coverage[half] = (vi)~outside;
	}
}

INLINE size_t measure_as(
	struct pairs *restrict pairs, size_t count, const struct edges *restrict edges, struct style style) {
	size_t live = 0;
	for (size_t first = 0; first < count; first += LANES) {
		vi names = vi_load(pairs->names + first);
		vorder order = vorder_from_lanes(names >> PAIR_LANE_SHIFT);
		vi x = (names & (TILE_COLUMNS - 1)) * BLOCK_SIZE, y = (names & (TILE_BLOCKS - TILE_COLUMNS)) >> 2;
		vf middle = vf_permute(vf_load(edges->middle), order) +
			vf_permute(vf_load(edges->slope_x), order) * vf_from(x) +
			vf_permute(vf_load(edges->slope_y), order) * vf_from(y);
		vf range = vf_permute(vf_load(edges->range), order);
		vf_store(pairs->nearest + first, vf_min(middle + range, vf_permute(vf_load(edges->nearest), order)));
		vf_store(
			pairs->farthest + first, vf_max(middle - range, vf_permute(vf_load(edges->farthest), order)));

		vi coverage[2] = { vi_load(pairs->coverage[0] + first), vi_load(pairs->coverage[1] + first) };
		if (style.sides) {
			find_coverage(edges, order, x, y, coverage, style);
		}
		vi_store(pairs->coverage[0] + first, coverage[0]);
		vi_store(pairs->coverage[1] + first, coverage[1]);
		unsigned empty = vm_bits(vi_equal(coverage[0] | coverage[1], vi_splat(0)));
		live = append_lanes(
			pairs->live, live, vi_lanes() + (int)first, lanes_below((int)(count - first)) & ~empty);
	}
	return live;
}

INLINE size_t measure_sides(
	struct pairs *pairs, size_t count, const struct edges *edges, int sides, int samples) {
	if (samples == 1) {
		return edges->is_narrow ? measure_as(pairs, count, edges, (struct style){ sides, 1, true })
								: measure_as(pairs, count, edges, (struct style){ sides, 1, false });
	}
	return edges->is_narrow ? measure_as(pairs, count, edges, (struct style){ sides, MAX_SAMPLES, true })
							: measure_as(pairs, count, edges, (struct style){ sides, MAX_SAMPLES, false });
}

size_t pairs_measure(struct pairs *pairs, size_t count, const struct edges *edges, int sides, int samples) {
	if (sides == 0) {
		return measure_as(pairs, count, edges, (struct style){ 0 });
	}
	return sides == 3 ? measure_sides(pairs, count, edges, 3, samples)
					  : measure_sides(pairs, count, edges, 4, samples);
}
