#include "vector/path.h"

#include <float.h>
#include <stdint.h>

#include "vector/cubic.h"

// A cubic follows so many degrees of a circle to 4 millionths of its radius.
enum { ARC_STEP = 45 };

static const size_t POINT_COUNTS[] = { [PATH_MOVE] = 1, [PATH_LINE] = 1, [PATH_CUBIC] = 3, [PATH_CLOSE] = 0 };

void path_finish(struct path *path) {
	array_finish(&path->verbs);
	array_finish(&path->points);
	path_clear(path);
}

void path_clear(struct path *path) {
	path->verbs.count = path->points.count = 0;
	path->start = (struct point){ 0 };
	path->out_of_memory = false;
}

static struct point make_finite(struct point point) {
	return (struct point){ isnan(point.x) ? 0 : CLAMP(point.x, -FLT_MAX, FLT_MAX),
		isnan(point.y) ? 0 : CLAMP(point.y, -FLT_MAX, FLT_MAX) };
}

static void append(struct path *path, enum path_verb verb, const struct point *points, size_t count) {
	if (path->out_of_memory || !array_reserve(&path->verbs, path->verbs.count + 1, sizeof(uint8_t)) ||
		!array_reserve(&path->points, path->points.count + count, sizeof(struct point))) {
		path->out_of_memory = true;
		return;
	}
	if (verb == PATH_MOVE) {
		path->start = make_finite(points[0]);
	}
	((uint8_t *)path->verbs.items)[path->verbs.count++] = (uint8_t)verb;
	for (size_t i = 0; i < count; i++) {
		((struct point *)path->points.items)[path->points.count++] = make_finite(points[i]);
	}
}

static bool is_open(const struct path *path) {
	return path->verbs.count > 0 && ((const uint8_t *)path->verbs.items)[path->verbs.count - 1] != PATH_CLOSE;
}

static struct point current_point(const struct path *path) {
	return is_open(path) ? ((const struct point *)path->points.items)[path->points.count - 1] : path->start;
}

static void append_segment(struct path *path, enum path_verb verb, const struct point *points, size_t count) {
	if (!is_open(path)) {
		path_move(path, path->start);
	}
	append(path, verb, points, count);
}

void path_move(struct path *path, struct point to) {
	append(path, PATH_MOVE, &to, 1);
}

void path_line(struct path *path, struct point to) {
	append_segment(path, PATH_LINE, &to, 1);
}

void path_quadratic(struct path *path, struct point control, struct point to) {
	vec pull = vec_from_point(control);
	path_cubic(path, vec_to_point(vec_mix(vec_from_point(current_point(path)), pull, 2.0 / 3)),
		vec_to_point(vec_mix(vec_from_point(to), pull, 2.0 / 3)), to);
}

void path_cubic(struct path *path, struct point first, struct point second, struct point to) {
	append_segment(path, PATH_CUBIC, (struct point[]){ first, second, to }, 3);
}

void path_arc(struct path *path, struct matrix ellipse, double start, double sweep, struct point to) {
	sweep = isnan(sweep) ? 0 : CLAMP(sweep, -360, 360);
	int steps = MAX(1, (int)ceil(fabs(sweep) / ARC_STEP - 1e-3));
	double handle = 4.0 / 3 * tan(sweep / steps * (M_PI / 180) / 4);
	struct matrix from = matrix_multiply(ellipse, matrix_rotation(start));
	for (int i = 1; i <= steps; i++) {
		struct matrix next = matrix_multiply(ellipse, matrix_rotation(start + sweep * i / steps));
		path_cubic(path, vec_to_point(vec_transform(&from, (vec){ 1, handle })),
			vec_to_point(vec_transform(&next, (vec){ 1, -handle })),
			i == steps ? to : matrix_apply(next, (struct point){ 1, 0 }));
		from = next;
	}
}

void path_close(struct path *path) {
	if (is_open(path)) {
		append(path, PATH_CLOSE, NULL, 0);
	}
}

void path_append(struct path *path, const struct path *other, const struct matrix *matrix) {
	const uint8_t *verbs = other->verbs.items;
	const struct point *next = other->points.items;
	for (size_t i = 0; i < other->verbs.count; i++) {
		struct point points[3] = { 0 };
		for (size_t j = 0; j < POINT_COUNTS[verbs[i]]; j++) {
			points[j] = matrix_apply(*matrix, *next++);
		}
		append(path, verbs[i], points, POINT_COUNTS[verbs[i]]);
	}
	path->out_of_memory |= other->out_of_memory;
}

static struct array take_items(struct array *rest, size_t count, size_t item_size) {
	struct array front = { .items = rest->items, .count = count };
	if (count > 0) {
		*rest =
			(struct array){ .items = (char *)rest->items + count * item_size, .count = rest->count - count };
	}
	return front;
}

struct path path_take(struct path *rest, size_t points) {
	const uint8_t *verbs = rest->verbs.items;
	size_t verb_count = 0, point_count = 0;
	if (rest->points.count <= points) {
		verb_count = rest->verbs.count;
		point_count = rest->points.count;
	}
	while (
		verb_count < rest->verbs.count && (verbs[verb_count] != PATH_MOVE || point_count < MAX(points, 1))) {
		point_count += POINT_COUNTS[verbs[verb_count++]];
	}
	return (struct path){ .verbs = take_items(&rest->verbs, verb_count, sizeof(uint8_t)),
		.points = take_items(&rest->points, point_count, sizeof(struct point)) };
}

struct bounds path_bounds(const struct path *path) {
	const uint8_t *verbs = path->verbs.items;
	const struct point *next = path->points.items;
	struct bounds box = BOUNDS_EMPTY;
	for (size_t i = 0; i < path->verbs.count; i++) {
		if (verbs[i] == PATH_CUBIC) {
			struct cubic cubic = cubic_from_points(next - 1);
			box = bounds_union(box, cubic_bounds(&cubic));
			next += 3;
		} else if (verbs[i] != PATH_CLOSE) {
			bool is_lone_move =
				verbs[i] == PATH_MOVE && (i + 1 == path->verbs.count || verbs[i + 1] == PATH_MOVE);
			box = is_lone_move ? box : bounds_include(box, *next);
			next++;
		}
	}
	return box;
}
