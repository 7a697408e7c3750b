// Turns a shape into the cheapest item that draws it: a box if it can, and else a path.
#pragma once

#include "frame/pixels.h"

enum shape_kind { SHAPE_PATH, SHAPE_RECT, SHAPE_ELLIPSE };

struct shape {
	enum shape_kind kind;
	struct bounds bounds;
	float radii[4]; // of a rect; they need not fit
	const struct path *path; // other kinds get theirs when it is first needed
	struct figure **figure; // where to keep what a path item points to
	struct matrix matrix;
	bool is_even_odd, is_aliased;
};

struct shape shape_rect(
	struct bounds bounds, const float radii[4], struct matrix matrix, struct figure **figure);
// An empty path in the shape's figure, which becomes the shape's. Returns NULL when out of memory.
struct path *shape_begin_path(struct shape *shape);
bool shape_is_square_cornered(const struct shape *shape);
// Returns false if it is none.
bool shape_as_box(const struct shape *shape, struct raster_rounded_box *box);

// These set the item's kind, its geometry, and a rect that bounds it. They return false when out of memory.
bool shape_fill(struct shape *shape, struct raster_item *item);
bool shape_stroke(struct shape *shape, const struct stroke *stroke, struct raster_item *item);

void figure_destroy(struct figure *figure);

// Whether all of a shape that it fills is opaque.
bool paint_is_opaque(struct raster_paint paint);
