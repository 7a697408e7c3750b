// A texture as the kernels read it.
//
// Every mip level has a border of one texel, filled as the wrap mode says, so that filtering never has to
// wrap. The levels share one stride: the largest is on top, and the rest stand side by side under it.
#pragma once

#include "base/util.h"
#include "raster/raster.h"

enum { MAX_LEVELS = 16, LINE_TEXELS = 16 };

struct raster_texture {
	enum raster_filter filter;
	enum raster_wrap wrap;
	bool translucent;
	int level_count;
	int32_t stride; // in texels
	// Past level_count, these repeat the last level.
	int32_t sizes[MAX_LEVELS]; // width | height << 16
	int32_t origins[MAX_LEVELS]; // of the top left texel of the border
	uint32_t *texels; // ARGB8888
};

// Aligned to a cache line, and released with free(). Returns NULL when out of memory.
void *texels_allocate(size_t size);

// An odd number of cache lines spreads a column of texels over every set of the cache.
static inline int texels_stride(int width) {
	return (howmany(width, LINE_TEXELS) | 1) * LINE_TEXELS;
}

static inline int texture_width(const struct raster_texture *texture, int level) {
	return texture->sizes[level] & 0xffff;
}

static inline int texture_height(const struct raster_texture *texture, int level) {
	return texture->sizes[level] >> 16;
}
