// Turns pairs into patches, of the z-buffer or pending, as far as they may show.
#pragma once

#include "raster/kernels/cover.h"

// One vector of shapes on its way.
struct covering {
	enum cover_goal goal;
	int samples;
	int sides; // 0 when the coverage is known
	const int32_t *sources;
	bool shapes_lines; // they are stippled or smooth
};

// Takes the first `count` of tile->pairs, of which only the names need be set.
void merge_pairs(struct tile *tile, size_t count, const struct covering *covering) PER_ISA(merge_pairs);
