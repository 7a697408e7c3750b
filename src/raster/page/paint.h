// What a 2D shape is coloured with, where one colour will not do.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vector/matrix.h"

// Images and ramps may be created on any thread, which gives NULL when out of memory. An image has from 1 to
// RASTER_MAX_TEXTURE_SIZE pixels on a side.

// Copies packed rows from the top, alpha not premultiplied.
struct raster_image *raster_image_create(int width, int height, const uint8_t *rgba);
// Copies premultiplied ARGB8888, as a surface with alpha holds it.
struct raster_image *raster_image_from_pixels(int width, int height, const void *pixels, size_t pitch);
// The same for a picture that changes often, and is not shrunk much. It replaces *image, which may be NULL,
// in the same memory if that fits. Returns false, and leaves *image alone, when out of memory.
bool raster_image_refill(
	struct raster_image **image, int width, int height, const void *pixels, size_t pitch);
void raster_image_destroy(struct raster_image *image);

struct raster_stop {
	float offset; // in 0..1, and none is below the one before
	float color[4]; // alpha not premultiplied
};

// There is at least one stop.
struct raster_ramp *raster_ramp_create(const struct raster_stop *stops, size_t count);
// Gives it other stops, as many as it was created with.
void raster_ramp_fill(struct raster_ramp *ramp, const struct raster_stop *stops, size_t count);
void raster_ramp_destroy(struct raster_ramp *ramp);

enum raster_paint_kind { RASTER_PAINT_LINEAR, RASTER_PAINT_RADIAL, RASTER_PAINT_IMAGE };
enum raster_spread { RASTER_SPREAD_PAD, RASTER_SPREAD_REPEAT, RASTER_SPREAD_REFLECT };

struct raster_paint {
	enum raster_paint_kind kind;
	enum raster_spread spread;
	struct matrix to_surface; // from the gradient's coordinates, or the image's pixels
	union {
		struct {
			const struct raster_ramp *ramp;
			struct point from, to; // of a radial one: the focus and the centre
			float from_radius, to_radius;
		} gradient;
		struct {
			const struct raster_image *source;
			bool is_nearest;
		} image;
	};
};
