// A texture as the kernels read it.
//
// Every mip level has a border of one texel, filled as the wrap mode says, so that filtering never has to
// wrap. The levels share one stride: the largest is on top, and the rest stand side by side under it.
// Each slice of a 3D texture is laid out so, and the smaller levels use only the first slices.
#pragma once

#include "base/util.h"
#include "raster/raster.h"

enum { MAX_LEVELS = 16, LINE_TEXELS = 16 };

struct raster_texture {
	enum raster_wrap wrap[3];
	bool shrinks_nearest, enlarges_nearest; // within a level
	bool blends_levels;
	bool needs_level; // to choose a level or a filter
	bool translucent;
	bool is_premultiplied; // once refilled: the colour of what is clear is lost, and must not be mixed in
	uint64_t version; // no other texture has had it, nor this one with other texels
	int level_count;
	int depth;
	int32_t stride, slice_stride; // in texels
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

static inline int texture_depth(const struct raster_texture *texture, int level) {
	return MAX(texture->depth >> level, 1);
}

// Rows -1 and `height`, like columns -1 and `width`, are the border.
static inline uint32_t *texture_row(const struct raster_texture *texture, int level, int y, int z) {
	return texture->texels + texture->origins[level] + (ptrdiff_t)z * texture->slice_stride +
		(ptrdiff_t)(y + 1) * texture->stride + 1;
}
