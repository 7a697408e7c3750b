// The pixels that a filter takes along one axis, and their weights.
//
// Taps come in pairs, because one instruction weighs and adds two bytes. Weights are negated, so that a whole
// one fits a signed byte.
#pragma once

#include "raster/kernels/paint.h"

enum { MAX_PAIRS = MAX_FILTER_RADIUS };
enum { WEIGHT_BITS = 7, CUBIC_WEIGHT_BITS = 6 }; // a cubic's overshoot takes a bit

// Within this distance, floats hold the place of a pixel exactly.
#define FAR_AWAY 0x1p20f

#define each_pair(pair, count) _Pragma("GCC unroll 4") for (int pair = 0; pair < (count); pair++)

struct taps {
	vi first;
	vi weights[MAX_PAIRS]; // each lane has its pair twice
};

// Sums for the first two pixels of each quad, and for the other two.
struct sums {
	vs low, high;
};

INLINE int weight_bits(struct filter filter) {
	return filter.kind == FILTER_KIND_CUBIC ? CUBIC_WEIGHT_BITS : WEIGHT_BITS;
}

INLINE vf filter_weight(struct filter filter, vf offset) {
	if (filter.kind == FILTER_KIND_GAUSSIAN) {
		float rate = 1 / filter.deviation;
		return gaussian_below((offset + 0.5f) * rate) - gaussian_below((offset - 0.5f) * rate);
	}
	vf tent = vf_max(filter.radius - vf_abs(offset), vf_splat(0));
	if (filter.pairs <= 2 && filter.kind != FILTER_KIND_CUBIC) {
		return tent;
	}
	vf t = tent * (1 / filter.radius);
	if (filter.kind == FILTER_KIND_CUBIC) { // Catmull-Rom
		vf outer = 2 * t, inner = vf_max(outer - 1, vf_splat(0));
		return outer * outer * (outer - 1) + inner * inner * (2 - 4 * inner);
	}
	// The corners of a wide tent would let fine stripes through, so it is rounded off.
	return t + (t * t * (3 - 2 * t) - t) * MIN(filter.radius - 2, 1);
}

// The arguments are the weights of all the taps up to each.
INLINE vi pair_weights(vi before, vi first, vi second) {
	return (vi)vs_twice(((before - first) & 0xff) | (first - second) << 8);
}

// Here a pixel's centre is at a whole number.
INLINE void taps_find(struct taps *taps, struct filter filter, vf place) {
	int one = 1 << weight_bits(filter);
	if (filter.pairs == 1) {
		place = filter.kind == FILTER_KIND_NEAREST ? vf_floor(place + 0.5f) : place;
		vf first = vf_floor(place);
		taps->first = vi_truncate(first);
		taps->weights[0] =
			pair_weights(vi_splat(0), vi_round((first + 1 - place) * (float)one), vi_splat(one));
		return;
	}
	vf first = vf_floor(place - filter.radius) + 1, totals[MAX_PAIRS][2], total = vf_splat(0);
	each_pair (pair, filter.pairs) {
		unrolled (i, 2) {
			totals[pair][i] = total += filter_weight(filter, first - place + (float)(2 * pair + i));
		}
	}
	// Rounding the running total, rather than each weight, makes them add up exactly.
	vf scale = (float)one / total;
	vi before = vi_splat(0);
	each_pair (pair, filter.pairs) {
		vi after = vi_round(totals[pair][1] * scale);
		taps->weights[pair] = pair_weights(before, vi_round(totals[pair][0] * scale), after);
		before = after;
	}
	taps->first = vi_truncate(first);
}

// From where a sampler's map leads, to a place for taps_find() that shows the same.
INLINE double nearby_place(double mapped, int size, enum edge edge) {
	bool repeats = edge == EDGE_REPEAT || edge == EDGE_REFLECT;
	double place = mapped - 0.5 - (repeats ? 2.0 * size * floor(mapped / (2.0 * size)) : 0);
	return place > -FAR_AWAY ? MIN(place, FAR_AWAY) : -FAR_AWAY;
}

// The pixel of a row or column that an index stands for.
INLINE vi wrap_index(vi index, int size, enum edge edge) {
	if (edge == EDGE_REPEAT || edge == EDGE_REFLECT) {
		int period = edge == EDGE_REPEAT ? size : 2 * size;
		index -= vi_truncate(vf_floor((vf_from(index) + 0.5f) * (1 / (float)period))) * period;
		index = vi_min(index, 2 * size - 1 - index);
	}
	return vi_min(vi_max(index, vi_splat(0)), vi_splat(size - 1));
}

INLINE struct sums sums_start(int bits) {
	vs half = (vs){ 0 } + (int16_t)(1 << (bits - 1));
	return (struct sums){ half, half };
}

INLINE void sums_add(struct sums *sums, vi first, vi second, vi low_weights, vi high_weights) {
	sums->low -= vs_weigh_bytes(vi_zip_low_bytes(first, second), low_weights);
	sums->high -= vs_weigh_bytes(vi_zip_high_bytes(first, second), high_weights);
}

INLINE vi sums_finish(struct sums sums, int bits) {
	return vi_narrow(sums.low >> bits, sums.high >> bits);
}
