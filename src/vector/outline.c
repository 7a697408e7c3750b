#include "vector/outline.h"

#include <float.h>
#include <stdint.h>

#include "vector/dash.h"
#include "vector/flatten.h"
#include "vector/stroke.h"

// Beyond these the arithmetic could overflow.
#define MAX_SCALE 1e40
#define MAX_SHIFT 1e80
// Of how far the pen reaches. This limits the tolerance only for one that is millions of pixels wide.
#define FINEST_SHARE 1e-8

void outline_finish(struct outline *outline) {
	struct array *arrays[] = { &outline->points, &outline->ends, &outline->subpath, &outline->dash,
		&outline->sides[0], &outline->sides[1] };
	for (size_t i = 0; i < LENGTH(arrays); i++) {
		array_finish(arrays[i]);
	}
}

bool outline_reserve_like(struct outline *outline, const struct outline *other) {
	return array_reserve_exactly(&outline->points, other->points.capacity, sizeof(struct point)) &&
		array_reserve_exactly(&outline->ends, other->ends.capacity, sizeof(uint32_t)) &&
		array_reserve_exactly(&outline->subpath, other->subpath.capacity, sizeof(struct vertex)) &&
		array_reserve_exactly(&outline->dash, other->dash.capacity, sizeof(struct vertex)) &&
		array_reserve_exactly(&outline->sides[0], other->sides[0].capacity, sizeof(vec)) &&
		array_reserve_exactly(&outline->sides[1], other->sides[1].capacity, sizeof(vec));
}

static struct extent extent_of(struct bounds box) {
	return (struct extent){ { box.left, box.top }, { box.right, box.bottom } };
}

static struct extent transform_extent(const struct matrix *matrix, struct extent extent) {
	struct matrix spread = { fabs(matrix->a), fabs(matrix->b), fabs(matrix->c), fabs(matrix->d), 0, 0 };
	vec center = vec_transform(matrix, (extent.low + extent.high) / 2);
	vec half = vec_transform(&spread, (extent.high - extent.low) / 2);
	return (struct extent){ center - half, center + half };
}

// Returns false if nothing can show.
static bool find_view(struct tracer *tracer, struct bounds view) {
	struct matrix matrix = tracer->matrix, inverse;
	double scale = matrix_largest_scale(matrix);
	if (!matrix_invert(matrix, &inverse) || scale > MAX_SCALE || matrix_largest_scale(inverse) > MAX_SCALE ||
		fabs(matrix.e) + fabs(matrix.f) > MAX_SHIFT || bounds_is_empty(view)) {
		return false;
	}
	tracer->guard = extent_grow(extent_of(view), OUTLINE_GUARD);
	tracer->view = transform_extent(&inverse, extent_grow(extent_of(view), 1)); // a hairline is a pixel wide
	double reach = tracer->radius > 0 ? fminf(stroke_reach(tracer->stroke), FLT_MAX) : 0;
	tracer->reach = extent_grow(tracer->view, reach);
	tracer->pixel = 1 / scale;
	tracer->tolerance = fmax(OUTLINE_TOLERANCE * tracer->pixel, FINEST_SHARE * reach);
	return true;
}

static bool trace(struct tracer tracer, const struct path *path, struct bounds view) {
	tracer.outline->points.count = tracer.outline->ends.count = 0;
	if (!tracer.draw || !find_view(&tracer, view)) {
		return true;
	}
	if (tracer.stroke) {
		dash_prepare(&tracer);
	}
	flatten_path(&tracer, path, tracer.dash_period > 0 ? dash_polyline : tracer.draw);
	return !tracer.out_of_memory;
}

static void draw_polygon(struct tracer *tracer, struct polyline line) {
	tracer_write(tracer, &line.vertices->at, sizeof(*line.vertices), line.count - line.is_closed, true);
}

static void draw_hairline(struct tracer *tracer, struct polyline line) {
	if (line.count > 1 || tracer->stroke->cap != CAP_BUTT) {
		tracer_write(tracer, &line.vertices->at, sizeof(*line.vertices), line.count, false);
	}
}

bool outline_fill(
	struct outline *outline, const struct path *path, const struct matrix *matrix, struct bounds view) {
	return trace((struct tracer){ .outline = outline, .matrix = *matrix, .draw = draw_polygon }, path, view);
}

bool outline_stroke(struct outline *outline, const struct path *path, const struct stroke *stroke,
	const struct matrix *matrix, struct bounds view) {
	struct tracer tracer = { .outline = outline, .matrix = *matrix, .stroke = stroke };
	if (stroke->width > 0) {
		tracer.radius = fminf(stroke->width, FLT_MAX) / 2.0;
		tracer.draw = stroke_polyline;
	}
	return trace(tracer, path, view);
}

bool outline_hairline(struct outline *outline, const struct path *path, const struct stroke *stroke,
	const struct matrix *matrix, struct bounds view) {
	struct tracer tracer = { .outline = outline, .matrix = *matrix, .stroke = stroke, .draw = draw_hairline };
	return trace(tracer, path, view);
}
