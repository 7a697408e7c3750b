// Gaussian blurs of pictures that lie on the surface's plane, at a cost that does not grow with the radius.
#pragma once

#include "raster/page/image.h"
#include "raster/scratch.h"

// Which pixels of the plane must come out right.
struct demand {
	struct area area; // it starts at a corner of a tile
	const uint8_t *tiles; // as in a job; NULL marks all
};

bool demand_touches(const struct demand *demand, struct area area);

// Part of the plane, which is clear all around it. Pixels that nothing demands hold rubbish.
struct sheet {
	struct area cells; // on a grid that is fixed to the surface
	int cell_size; // a power of two
	struct bitmap bitmap;
};

// Finds memory for a sheet's cells. Returns false if it does not fit.
bool sheet_allocate(struct sheet *sheet, struct scratch *scratch);
struct sheet sheet_crop(struct sheet sheet, struct area cells);

struct blur {
	float deviation; // up to RASTER_MAX_BLUR
	const float *tint; // optional: the colour of a shadow
	struct point offset; // of where the result is shown
	struct area clip; // there
	const struct demand *demand; // there too
};

// The pixels of the source that the whole clip needs.
struct area blur_source_area(const struct blur *blur);
// Whether the demand depends on these pixels of the source.
bool blur_needs(const struct blur *blur, struct area area);
// The sheet for the result, yet to be allocated, if all of the source is within `content`.
struct sheet blur_plan(const struct blur *blur, struct area content);

struct blur_tools {
	struct pool *pool;
	const struct image_kernels *kernels;
	struct scratch scratch;
};

// The source's cells are pixels. Returns false if the steps on the way do not fit the scratch memory.
bool blur_run(
	struct blur_tools *tools, const struct blur *blur, struct sheet source, const struct sheet *result);
