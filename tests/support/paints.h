// Shows paints and other 2D items over grey, and makes references for them.
#pragma once

#include "support/rig.h"

// Premultiplied.
struct shade {
	double rgba[4];
};

uint32_t shade_over_grey(struct shade shade);
struct shade shade_mix(struct shade sum, struct shade added, double weight);

// A white box that is clipped to its own bounds.
struct raster_item box_item(struct raster_rect rect, const struct raster_paint *paint);
// Wraps all the job's items.
struct raster_job job_in_group(struct raster_job job, struct raster_group group);
// The items follow a grey coat.
struct picture render_over_grey(
	struct raster *raster, const struct raster_item *items, size_t count, int width, int height);
struct picture render_paint(const struct raster_paint *paint, int width, int height);

// Where a point of the surface is in a paint's own coordinates.
void paint_locate(const struct raster_paint *paint, double x, double y, double place[2]);
// Every entry is in this range, or wild.
struct matrix random_matrix(float low, float high);
uint8_t *random_rgba(int width, int height, bool is_opaque);
