// A path and its outline, and ways to measure that.
#pragma once

#include "support/check.h"
#include "vector/outline.h"
#include "vector/vec.h"

enum { SIZE = 100 };
static const struct bounds VIEW = { 0, 0, SIZE, SIZE };

static struct path path;
static struct outline outline;

static inline int finish_fixture(void **state) {
	path_finish(&path);
	outline_finish(&outline);
	return 0;
}

static inline void set_path(const char *data) {
	struct error error;
	path_clear(&path);
	assert_true(path_parse(&path, data, &error));
}

// Over the edges of the outline's polygons.
static inline double sum_edges(double (*term)(vec from, vec to), vec origin) {
	const struct point *points = outline.points.items;
	const uint32_t *ends = outline.ends.items;
	double sum = 0;
	for (size_t run = 0, i = 0; run < outline.ends.count; run++) {
		for (size_t before = ends[run] - 1; i < ends[run]; before = i++) {
			sum += term(vec_from_point(points[before]) - origin, vec_from_point(points[i]) - origin);
		}
	}
	return sum;
}

static inline double ray_crossing(vec from, vec to) {
	int direction = (to[1] > 0) - (from[1] > 0);
	return vec_cross(from, to) * direction > 0 ? direction : 0;
}

static inline bool is_covered(vec pixel) {
	return sum_edges(ray_crossing, pixel) != 0;
}

// What overlaps counts twice.
static inline double outline_area(void) {
	return fabs(sum_edges(vec_cross, (vec){ 0 })) / 2;
}
