// What the steps from a path to its outline share: flatten, dash, stroke, and write the runs out.
// All but the last work in the path's own coordinates, where the pen is round.
#pragma once

#include "vector/outline.h"
#include "vector/vec.h"

// A point of a flattened subpath, and the segment that arrives at it. A fill has only `at`.
struct vertex {
	vec at;
	vec in, out; // unit directions, of the curve itself where a segment stands for one
	double distance; // along the subpath, if it is dashed
	double length; // of the segment
	bool is_curved; // the segment
	bool is_smooth; // inside a curve, where any join is round
};

// At least one vertex. If it is closed, the last is where the first is.
struct polyline {
	const struct vertex *vertices;
	size_t count;
	bool is_closed;
};

struct tracer {
	struct outline *outline;
	struct matrix matrix;
	struct extent guard; // in pixels
	struct extent view;
	struct extent reach; // nothing shows of the path outside this
	double pixel, tolerance; // as lengths in the path
	const struct stroke *stroke; // NULL for a fill
	double radius; // of the pen; 0 for a fill or a hairline
	double dash_period; // 0 if it is solid
	double dash_stretch; // by which the stroke's dashes are multiplied
	size_t detail; // points spent, out of OUTLINE_MAX_DETAIL
	bool out_of_memory;
	void (*draw)(struct tracer *tracer, struct polyline line);
};

static inline bool tracer_can_refine(const struct tracer *tracer) {
	return tracer->detail < OUTLINE_MAX_DETAIL && !tracer->out_of_memory;
}

// Makes room for so many more items.
static inline bool tracer_reserve(struct tracer *tracer, struct array *array, size_t more, size_t item_size) {
	if (array->count + more <= array->capacity || array_reserve(array, array->count + more, item_size)) {
		return true;
	}
	tracer->out_of_memory = true;
	return false;
}

static inline void *tracer_push(struct tracer *tracer, struct array *array, size_t item_size) {
	return tracer_reserve(tracer, array, 1, item_size) ? (char *)array->items + array->count++ * item_size
													   : NULL;
}

// Adds a run to the outline, from points that are `stride` bytes apart.
void tracer_write(struct tracer *tracer, const vec *points, size_t stride, size_t count, bool is_polygon);
