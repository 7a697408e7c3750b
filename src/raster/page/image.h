// An image as the kernels read it, and the filters that they read it through.
#pragma once

#include <math.h>

#include "raster/grid.h"
#include "raster/page/video.h"
#include "raster/texture.h"

// Premultiplied ARGB8888. A cache line's worth may be read past either end.
struct bitmap {
	int32_t *pixels;
	int width, height;
	int stride; // in pixels; it leaves room for whole cache lines
};

struct raster_image {
	bool is_opaque;
	const struct raster_video *video; // or NULL; with one, the only level has no pixels
	size_t capacity; // in pixels
	int level_count;
	struct bitmap levels[MAX_LEVELS]; // each is half the size of the one before, rounded up
};

enum { MAX_FILTER_RADIUS = 16 };

enum filter_kind {
	FILTER_KIND_TENT, // as wide as the step between samples, it leaves out no pixel; at 1, it is bilinear
	FILTER_KIND_NEAREST,
	FILTER_KIND_CUBIC,
	FILTER_KIND_GAUSSIAN,
};

// Weighs the pixels along one axis.
struct filter {
	enum filter_kind kind;
	float radius; // from 1 to MAX_FILTER_RADIUS
	int pairs; // of taps
	float deviation; // of a Gaussian
};

// What lies beyond a bitmap.
enum edge {
	EDGE_PAD = RASTER_SPREAD_PAD,
	EDGE_REPEAT = RASTER_SPREAD_REPEAT,
	EDGE_REFLECT = RASTER_SPREAD_REFLECT,
	EDGE_CLEAR, // only for upright samplers
};

// Makes a picture from a bitmap.
struct sampler {
	struct bitmap source;
	struct matrix to_source; // in both, a pixel's centre is half a pixel in
	struct filter across, down;
	enum edge edge;
};

enum pixel_format { STRAIGHT_RGBA, PREMULTIPLIED_ARGB };

// The entry points for making images. Like struct kernels, there is one for each instruction set.
struct image_kernels {
	// Fills a row of a bitmap, and returns whether it is all opaque.
	bool (*import)(int32_t *to, const void *from, int count, enum pixel_format format);
	// These change one tile of a bitmap. The sampler is upright, with steps of at most MAX_FILTER_RADIUS.
	void (*scale)(const struct bitmap *bitmap, struct area tile, const struct sampler *sampler);
	void (*limit_to_alpha)(const struct bitmap *bitmap, struct area tile);
	void (*tint)(const struct bitmap *bitmap, struct area tile, const float rgba[4]);
	void (*convert_video)(const struct raster_video *video, struct area area, int32_t *to, ptrdiff_t stride);
};

static inline int32_t *bitmap_at(const struct bitmap *bitmap, int x, int y) {
	return bitmap->pixels + (ptrdiff_t)y * bitmap->stride + x;
}

static inline size_t bitmap_tile_count(const struct bitmap *bitmap) {
	return (size_t)howmany(bitmap->width, TILE_SIZE) * howmany(bitmap->height, TILE_SIZE);
}

static inline struct area bitmap_tile(const struct bitmap *bitmap, size_t index) {
	size_t columns = howmany(bitmap->width, TILE_SIZE);
	return area_intersect(tile_area((int)(index % columns), (int)(index / columns)),
		(struct area){ 0, 0, bitmap->width, bitmap->height });
}

// Taps that the radius only just reaches would round to nothing, and are left out.
static inline struct filter filter_of(enum filter_kind kind, double radius) {
	radius = CLAMP(radius, 1, MAX_FILTER_RADIUS);
	return (struct filter){ .kind = kind, .radius = (float)radius, .pairs = (int)(radius + 0.995) };
}
