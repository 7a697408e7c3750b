#include "vector/tracer.h"

#include <stdint.h>

enum { GUARD_SIDES = 4 };

typedef int64_t lanes __attribute__((vector_size(sizeof(vec))));

static void write_clamped(struct tracer *tracer, vec at) {
	struct point *point = tracer_push(tracer, &tracer->outline->points, sizeof(*point));
	if (point) {
		const struct extent *guard = &tracer->guard;
		*point = vec_to_point((vec){
			CLAMP(at[0], guard->low[0], guard->high[0]), CLAMP(at[1], guard->low[1], guard->high[1]) });
	}
}

// Floats cannot place an edge whose ends are far away. So it is cut where it crosses the guard's sides, from
// `side` on, and what is outside is pressed onto them, which changes no winding within.
static void write_cut_edge(struct tracer *tracer, vec from, vec to, int side) {
	for (; side < GUARD_SIDES; side++) {
		int axis = side % 2;
		double limit = side < 2 ? tracer->guard.low[axis] : tracer->guard.high[axis];
		if ((from[axis] < limit) != (to[axis] < limit)) {
			vec crossing = vec_mix(from, to, (limit - from[axis]) / (to[axis] - from[axis]));
			crossing[axis] = limit;
			write_cut_edge(tracer, from, crossing, side + 1);
			from = crossing;
		}
	}
	write_clamped(tracer, to);
}

static vec pixel_at(const struct matrix *matrix, const vec *points, size_t stride, size_t index) {
	return vec_transform(matrix, *(const vec *)((const char *)points + index * stride));
}

// Adds nothing, and returns false, unless all the points are within the guard.
static bool write_near(struct tracer *tracer, const vec *points, size_t stride, size_t count) {
	struct array *array = &tracer->outline->points;
	struct point *written = (struct point *)array->items + array->count;
	const struct matrix matrix = tracer->matrix;
	const struct extent guard = tracer->guard;
	lanes outside = { 0 };
	for (size_t i = 0; i < count; i++) {
		vec at = pixel_at(&matrix, points, stride, i);
		outside |= (lanes)(at < guard.low) | (lanes)(at > guard.high);
		written[i] = vec_to_point(at);
	}
	if (outside[0] | outside[1]) {
		return false;
	}
	array->count += count;
	return true;
}

static void write_far(
	struct tracer *tracer, const vec *points, size_t stride, size_t count, bool is_polygon) {
	vec from = pixel_at(&tracer->matrix, points, stride, is_polygon ? count - 1 : 0);
	for (size_t i = 0; i < count; i++) {
		vec to = pixel_at(&tracer->matrix, points, stride, i);
		write_cut_edge(tracer, from, to, 0);
		from = to;
	}
}

void tracer_write(struct tracer *tracer, const vec *points, size_t stride, size_t count, bool is_polygon) {
	struct outline *outline = tracer->outline;
	if (count < (is_polygon ? 3 : 1) ||
		!tracer_reserve(tracer, &outline->points, count, sizeof(struct point))) {
		return;
	}
	if (!write_near(tracer, points, stride, count)) {
		write_far(tracer, points, stride, count, is_polygon);
	}
	uint32_t *end = tracer_push(tracer, &outline->ends, sizeof(*end));
	if (end) {
		*end = (uint32_t)outline->points.count;
	}
}
