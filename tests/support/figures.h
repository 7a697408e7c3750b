// 2D items for the rasterizer's tests. What these return lasts until the test ends.
#pragma once

#include "support/rig.h"

// A ball that fills much of the picture.
const struct raster_view *figure_view(float alpha, int samples);
const struct path *figure_polygon(const struct point *points, size_t count);

// Items whose rectangle is the usual picture.
struct raster_item figure_coat(uint32_t color, float alpha);
struct raster_item figure_fill(const struct path *path, uint32_t color, float alpha);
struct raster_item figure_box(struct bounds bounds, float radius, uint32_t color, float alpha);
struct raster_item figure_group(float opacity);
extern const struct raster_item BEGIN_MASK, END_GROUP;

// A job of about `size` random items of every kind, in groups and masks, with no surface yet.
struct raster_job figure_jumble(int seed, size_t size, float wildness);

#define RENDER(...) \
	render_items(NULL, (struct raster_item[]){ __VA_ARGS__ }, \
		sizeof((struct raster_item[]){ __VA_ARGS__ }) / sizeof(struct raster_item), WIDTH, HEIGHT)
