// Samples an image through any affine map, with the same filters as an upright one.
#include "raster/kernels/taps.h"

// A pair of taps along a row, for each lane.
struct column_pair {
	vi left, right;
	vi low_weights, high_weights;
	bool are_neighbours; // as they are except at the image's edges
};

INLINE struct column_pair find_columns(const struct sampler *sampler, vi first, vi weights) {
	vi left = wrap_index(first, sampler->source.width, sampler->edge),
	   right = wrap_index(first + 1, sampler->source.width, sampler->edge);
	return (struct column_pair){ left, right, vi_zip_low(weights, weights), vi_zip_high(weights, weights),
		vm_bits(vi_equal(left + 1, right)) == ALL_LANES };
}

INLINE void gather_pairs(const struct bitmap *source, vi places, vi *first, vi *second) {
	int32_t index[LANES];
	vi_store(index, places);
	// Loading the places again costs less than taking each out of the vector.
	__asm__("" : "+m"(index));
	vi_gather_pairs((const uint32_t *)source->pixels, index, first, second);
}

INLINE vi filter_row(const struct sampler *sampler, const struct column_pair *columns, int pairs, vi y) {
	const struct bitmap *source = &sampler->source;
	vi start = wrap_index(y, source->height, sampler->edge) * source->stride, left, right, unused;
	struct sums sums = sums_start(WEIGHT_BITS);
	each_pair (pair, pairs) {
		gather_pairs(source, start + columns[pair].left, &left, &right);
		if (!columns[pair].are_neighbours) {
			gather_pairs(source, start + columns[pair].right, &right, &unused);
		}
		sums_add(&sums, left, right, columns[pair].low_weights, columns[pair].high_weights);
	}
	return sums_finish(sums, WEIGHT_BITS);
}

INLINE vi sample_at(const struct sampler *sampler, vf x, vf y) {
	struct taps across, down;
	taps_find(&across, sampler->across, x);
	taps_find(&down, sampler->down, y);
	int pairs = sampler->across.pairs;
	struct column_pair columns[MAX_PAIRS];
	each_pair (pair, pairs) {
		columns[pair] = find_columns(sampler, across.first + 2 * pair, across.weights[pair]);
	}
	struct sums sums = sums_start(WEIGHT_BITS);
	each_pair (pair, sampler->down.pairs) {
		vi weights = down.weights[pair], row = down.first + 2 * pair;
		sums_add(&sums, filter_row(sampler, columns, pairs, row),
			filter_row(sampler, columns, pairs, row + 1), vi_zip_low(weights, weights),
			vi_zip_high(weights, weights));
	}
	return sums_finish(sums, WEIGHT_BITS);
}

INLINE void fill_as(struct sampler sampler, struct window window) {
	const struct matrix *map = &sampler.to_source;
	float left = (float)nearby_place(window_origin_x(&window, map), sampler.source.width, sampler.edge),
		  top = (float)nearby_place(window_origin_y(&window, map), sampler.source.height, sampler.edge);
	float a = (float)map->a, b = (float)map->b, c = (float)map->c, d = (float)map->d;
	each_vector (x, y, window) {
		vf column = count_from(x);
		vi_store(window_at(&window, x, y),
			sample_at(&sampler, vf_clamp(left + c * (float)y + a * column, -FAR_AWAY, FAR_AWAY),
				vf_clamp(top + d * (float)y + b * column, -FAR_AWAY, FAR_AWAY)));
	}
}

INLINE bool is_padded_tent(const struct sampler *sampler, int pairs) {
	return sampler->edge == EDGE_PAD && sampler->across.kind == FILTER_KIND_TENT &&
		sampler->across.pairs == pairs && sampler->down.pairs == pairs;
}

// Tells the compiler what is_padded_tent() found, so that it takes out the loops over taps.
INLINE struct sampler as_padded_tent(struct sampler sampler, int pairs) {
	sampler.edge = EDGE_PAD;
	sampler.across.kind = sampler.down.kind = FILTER_KIND_TENT;
	sampler.across.pairs = sampler.down.pairs = pairs;
	return sampler;
}

void warp_fill(const struct sampler *sampler, struct window window) {
	if (is_padded_tent(sampler, 1)) {
		fill_as(as_padded_tent(*sampler, 1), window);
	} else if (is_padded_tent(sampler, 2)) {
		fill_as(as_padded_tent(*sampler, 2), window);
	} else {
		fill_as(*sampler, window);
	}
}
