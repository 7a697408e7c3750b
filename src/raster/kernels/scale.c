// Samples an upright image: filters whole rows down into a band, and then the band across.
#include <stdlib.h>

#include "raster/kernels/taps.h"

enum {
	HALF = LANES / 2,
	MAX_COLUMNS = (TILE_SIZE + 2) * MAX_FILTER_RADIUS + 2 * LANES,
	BAND_PIXELS = 4096,
	PREFETCH_ROWS = 8,
};

// For each row of the window, the rows of the source that it takes.
struct row_plan {
	int32_t starts[2 * MAX_PAIRS][TILE_SIZE];
	int32_t weights[MAX_PAIRS][TILE_SIZE];
};

// Columns of the band that are neighbours in the source too.
struct run {
	int16_t from; // negative if they are clear
	int16_t to, count;
};

struct column_plan {
	struct taps taps[TILE_SIZE / LANES]; // they count from the band's first column
	int width, run_count;
	struct run runs[MAX_COLUMNS];
};

// Taps for the places `origin` + `step` * (`first` + lane).
INLINE void find_taps_along(struct taps *taps, struct filter filter, double origin, double step, int first) {
	double whole = floor(origin);
	taps_find(taps, filter, (float)(origin - whole) + (float)step * count_from(first));
	taps->first += (int)whole;
}

INLINE vm is_clear(vi index, int size, enum edge edge) {
	return vi_less(edge == EDGE_CLEAR ? index | (size - 1 - index) : vi_splat(0), vi_splat(0));
}

static void plan_rows(struct row_plan *plan, const struct sampler *sampler, const struct window *window) {
	const struct bitmap *source = &sampler->source;
	double origin = nearby_place(window_origin_y(window, &sampler->to_source), source->height, sampler->edge);
	for (int y = window->area.top & -LANES; y < window->area.bottom; y += LANES) {
		struct taps taps;
		find_taps_along(&taps, sampler->down, origin, sampler->to_source.d, y);
		for (int pair = 0; pair < sampler->down.pairs; pair++) {
			vi weights = taps.weights[pair];
			unrolled (i, 2) {
				vi row = taps.first + 2 * pair + i;
				vi_store(&plan->starts[2 * pair + i][y],
					wrap_index(row, source->height, sampler->edge) * source->stride);
				weights = vi_select(is_clear(row, source->height, sampler->edge),
					(vi)((vus)weights & (uint16_t)(i ? 0x00ff : 0xff00)), weights);
			}
			vi_store(&plan->weights[pair][y], weights);
		}
	}
}

static void plan_runs(struct column_plan *plan, const struct sampler *sampler, int left) {
	int size = sampler->source.width;
	if (left >= 0 && left + plan->width <= size) {
		plan->runs[0] = (struct run){ (int16_t)left, 0, (int16_t)plan->width };
		plan->run_count = 1;
		return;
	}
	int32_t columns[MAX_COLUMNS];
	plan->run_count = 0;
	for (int x = 0; x < plan->width; x++) {
		if (x % LANES == 0) {
			vi index = vi_lanes() + left + x;
			vi_store(columns + x,
				vi_select(is_clear(index, size, sampler->edge), x + vi_lanes() - MAX_COLUMNS - 1,
					wrap_index(index, size, sampler->edge)));
		}
		if (x == 0 || columns[x] != columns[x - 1] + 1) {
			plan->runs[plan->run_count++] = (struct run){ (int16_t)columns[x], (int16_t)x, 0 };
		}
		plan->runs[plan->run_count - 1].count++;
	}
}

static void plan_columns(
	struct column_plan *plan, const struct sampler *sampler, const struct window *window) {
	int size = sampler->source.width, tap_count = 2 * sampler->across.pairs;
	double origin = nearby_place(window_origin_x(window, &sampler->to_source), size, sampler->edge);
	int left = INT32_MAX, right = INT32_MIN;
	for (int x = window->area.left; x < window->area.right; x += LANES) {
		struct taps *taps = &plan->taps[x / LANES];
		find_taps_along(taps, sampler->across, origin, sampler->to_source.a, x);
		if (sampler->edge == EDGE_PAD) { // further out, it is all the same
			taps->first = vi_min(vi_max(taps->first, vi_splat(1 - tap_count)), vi_splat(size - 1));
		}
		left = MIN(left, MIN(taps->first[0], taps->first[LANES - 1]));
		right = MAX(right, MAX(taps->first[0], taps->first[LANES - 1]) + tap_count);
	}
	for (int x = window->area.left; x < window->area.right; x += LANES) {
		plan->taps[x / LANES].first -= left;
	}
	plan->width = right - left;
	plan_runs(plan, sampler, left);
}

// A run ends in the middle of a vector, and the next one writes over the rest.
INLINE void filter_run(const struct bitmap *source, const struct row_plan *plan, int y, struct run run,
	int32_t *restrict to, int pairs, int bits) {
	const int32_t *rows[2 * MAX_PAIRS];
	vi weights[MAX_PAIRS];
	each_pair (pair, pairs) {
		rows[2 * pair] = source->pixels + run.from + plan->starts[2 * pair][y];
		rows[2 * pair + 1] = source->pixels + run.from + plan->starts[2 * pair + 1][y];
		weights[pair] = vi_splat(plan->weights[pair][y]);
	}
	const int32_t *ahead = rows[2 * pairs - 1] + PREFETCH_ROWS * source->stride,
				  *further = ahead + source->stride;
	for (ptrdiff_t x = 0; x < run.count; x += LANES) {
		__builtin_prefetch(ahead + x);
		if (pairs > 1) {
			__builtin_prefetch(further + x);
		}
		struct sums sums = sums_start(bits);
		each_pair (pair, pairs) {
			sums_add(&sums, vi_load(rows[2 * pair] + x), vi_load(rows[2 * pair + 1] + x), weights[pair],
				weights[pair]);
		}
		vi_store(to + x, sums_finish(sums, bits));
	}
}

// Rows of the window, filtered down but not yet across.
struct band {
	int top, bottom;
	ptrdiff_t stride;
	ALIGNED int32_t pixels[BAND_PIXELS];
};

INLINE void filter_down(struct band *band, const struct bitmap *source, const struct row_plan *plan,
	struct run run, int pairs, int bits) {
	struct bitmap own = *source;
	int32_t *to = band->pixels + run.to;
	ptrdiff_t stride = band->stride;
	for (int y = band->top, bottom = band->bottom; y < bottom; y++, to += stride) {
		if (run.from < 0) {
			memset(to, 0, run.count * sizeof(*to));
		} else {
			filter_run(&own, plan, y, run, to, pairs, bits);
		}
	}
}

// Half a vector of results takes a whole one of pairs. If those lie close together, one shuffle finds them.
struct half {
	const int32_t *firsts;
	int least;
	vorder order;
};

INLINE struct half plan_half(const struct taps *taps, int first_lane) {
	const int32_t *firsts = (const int32_t *)&taps->first + first_lane;
	int least = MIN(firsts[0], firsts[HALF - 1]);
	vi own = vi_permute(taps->first, vorder_from_lanes(vi_lanes() / 2 + first_lane));
	return (struct half){ firsts, least, vorder_from_lanes(own - least + (vi_lanes() & 1)) };
}

INLINE bool is_compact(const struct taps *taps) {
	vi first = taps->first;
	return abs(first[HALF - 1] - first[0]) < LANES - 1 && abs(first[LANES - 1] - first[HALF]) < LANES - 1;
}

INLINE vi load_pairs(const int32_t *row, struct half half, bool compact) {
	if (compact) {
		return vi_zip_neighbours(vi_permute(vi_load(row + half.least), half.order));
	}
	quad quads[QUADS];
	unrolled (i, QUADS) {
		quads[i] = quad_load_pairs(row + half.firsts[2 * i], row + half.firsts[2 * i + 1]);
	}
	return vi_zip_neighbours(vi_join(quads));
}

// One vector's columns at a time, so that their weights stay in registers.
INLINE void filter_across(const struct band *band, const struct taps *taps, int32_t *restrict to,
	ptrdiff_t stride, int pairs, int bits, bool compact) {
	vi lanes = vi_lanes(), low_weights[MAX_PAIRS], high_weights[MAX_PAIRS];
	each_pair (pair, pairs) {
		low_weights[pair] = vi_permute(taps->weights[pair], vorder_from_lanes(lanes / 2));
		high_weights[pair] = vi_permute(taps->weights[pair], vorder_from_lanes(lanes / 2 + HALF));
	}
	struct half low = plan_half(taps, 0), high = plan_half(taps, HALF);
	const int32_t *row = band->pixels, *end = row + (band->bottom - band->top) * band->stride;
	for (ptrdiff_t step = band->stride; row < end; row += step, to += stride) {
		struct sums sums = sums_start(bits);
		each_pair (pair, pairs) {
			sums.low -= vs_weigh_bytes(load_pairs(row + 2 * pair, low, compact), low_weights[pair]);
			sums.high -= vs_weigh_bytes(load_pairs(row + 2 * pair, high, compact), high_weights[pair]);
		}
		vi_store(to, vi_unweave(sums_finish(sums, bits)));
	}
}

// The usual tents get loops of their own, and so does the cubic of mip levels.
INLINE bool has_shape(struct filter filter, int pairs, int bits) {
	return filter.pairs == pairs && weight_bits(filter) == bits;
}

static void fill_band(
	struct band *band, const struct sampler *sampler, const struct row_plan *plan, struct run run) {
	struct filter filter = sampler->down;
	if (has_shape(filter, 1, WEIGHT_BITS)) {
		filter_down(band, &sampler->source, plan, run, 1, WEIGHT_BITS);
	} else if (has_shape(filter, 2, WEIGHT_BITS)) {
		filter_down(band, &sampler->source, plan, run, 2, WEIGHT_BITS);
	} else if (has_shape(filter, 4, CUBIC_WEIGHT_BITS)) {
		filter_down(band, &sampler->source, plan, run, 4, CUBIC_WEIGHT_BITS);
	} else {
		filter_down(band, &sampler->source, plan, run, filter.pairs, weight_bits(filter));
	}
}

static void read_band(
	const struct band *band, struct filter filter, const struct taps *taps, int32_t *to, ptrdiff_t stride) {
	if (!is_compact(taps)) {
		filter_across(band, taps, to, stride, filter.pairs, weight_bits(filter), false);
	} else if (has_shape(filter, 1, WEIGHT_BITS)) {
		filter_across(band, taps, to, stride, 1, WEIGHT_BITS, true);
	} else if (has_shape(filter, 2, WEIGHT_BITS)) {
		filter_across(band, taps, to, stride, 2, WEIGHT_BITS, true);
	} else if (has_shape(filter, 4, CUBIC_WEIGHT_BITS)) {
		filter_across(band, taps, to, stride, 4, CUBIC_WEIGHT_BITS, true);
	} else {
		filter_across(band, taps, to, stride, filter.pairs, weight_bits(filter), true);
	}
}

void scale_fill(const struct sampler *sampler, struct window window) {
	struct row_plan rows;
	struct column_plan columns;
	struct band band;
	plan_rows(&rows, sampler, &window);
	plan_columns(&columns, sampler, &window);
	band.stride = roundup(columns.width + LANES, LANES);
	for (band.top = window.area.top; band.top < window.area.bottom; band.top = band.bottom) {
		band.bottom = MIN(band.top + BAND_PIXELS / (int)band.stride, window.area.bottom);
		for (int i = 0; i < columns.run_count; i++) {
			fill_band(&band, sampler, &rows, columns.runs[i]);
		}
		for (int x = window.area.left; x < window.area.right; x += LANES) {
			read_band(&band, sampler->across, &columns.taps[x / LANES], window_at(&window, x, band.top),
				window.stride);
		}
	}
}
