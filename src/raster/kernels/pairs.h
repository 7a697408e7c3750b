// Pairs of a shape and a block that it touches. Each takes a lane, so small shapes fill vectors too.
#pragma once

#include "raster/kernels/edges.h"

enum {
	ENOUGH_PAIRS = 64,
	PAIR_ROOM = ENOUGH_PAIRS + TILE_BLOCKS + MAX_LANES,
};

struct pairs {
	ALIGNED int32_t names[PAIR_ROOM]; // the block | the shape's lane in the edges << 8
	int32_t coverage[2][PAIR_ROOM]; // the low and high halves of a patch's
	float nearest[PAIR_ROOM], farthest[PAIR_ROOM];
	int32_t live[PAIR_ROOM]; // the pairs that cover a sample
};

INLINE uint64_t pairs_coverage(const struct pairs *pairs, size_t i) {
	return (uint32_t)pairs->coverage[0][i] | (uint64_t)(uint32_t)pairs->coverage[1][i] << 32;
}

INLINE void pairs_set_coverage(struct pairs *pairs, size_t i, uint64_t coverage) {
	pairs->coverage[0][i] = (int32_t)coverage;
	pairs->coverage[1][i] = (int32_t)(coverage >> 32);
}

// Appends those of `values` that have a bit, and returns the new count.
INLINE size_t append_lanes(int32_t *list, size_t count, vi values, unsigned bits) {
	vi_store(list + count, vi_permute(values, vorder_compress(bits)));
	return count + lanes_count(bits);
}

// From their names, fills in the rest, and returns how many are live. With no sides, the coverage is given.
size_t pairs_measure(struct pairs *pairs, size_t count, const struct edges *edges, int sides, int samples)
	PER_ISA(pairs_measure);
