// Cubic Bézier curves, as t goes from 0 to 1.
#pragma once

#include "vector/vec.h"

struct cubic {
	vec points[4];
};

// Of the path's point before a PATH_CUBIC, and that verb's three.
static inline struct cubic cubic_from_points(const struct point points[4]) {
	return (struct cubic){ { vec_from_point(points[0]), vec_from_point(points[1]), vec_from_point(points[2]),
		vec_from_point(points[3]) } };
}

static inline vec cubic_at(const struct cubic *cubic, double t) {
	const vec *p = cubic->points;
	double s = 1 - t;
	return (p[0] * s + p[1] * (3 * t)) * (s * s) + (p[2] * (3 * s) + p[3] * t) * (t * t);
}

// A unit vector, even where the curve comes to rest.
vec cubic_direction(const struct cubic *cubic, double t);
void cubic_halve(const struct cubic *cubic, struct cubic halves[2]);
// How many equal steps of t keep their chords within `tolerance`.
double cubic_steps(const struct cubic *cubic, double tolerance);
// For a stretch that bends little.
double cubic_length(const struct cubic *cubic, double from, double to);
struct bounds cubic_bounds(const struct cubic *cubic);
