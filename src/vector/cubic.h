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

// The square of the furthest that it can stray from its chord: an eighth of its acceleration. In n equal
// steps of t, it strays n * n times less.
static inline double cubic_square_bulge(const struct cubic *cubic) {
	const vec *p = cubic->points;
	vec first = p[0] - 2 * p[1] + p[2], last = p[1] - 2 * p[2] + p[3];
	return MAX(vec_dot(first, first), vec_dot(last, last)) * (6.0 / 8 * 6.0 / 8);
}

static inline vec cubic_velocity(const struct cubic *cubic, double t) {
	const vec *p = cubic->points;
	double s = 1 - t;
	return 3 * ((p[1] - p[0]) * (s * s) + (p[2] - p[1]) * (2 * s * t) + (p[3] - p[2]) * (t * t));
}

// A unit vector, even where the curve comes to rest.
static inline vec cubic_direction(const struct cubic *cubic, double t) {
	vec direction = cubic_velocity(cubic, t);
	if (vec_dot(direction, direction) == 0) {
		direction = cubic_velocity(cubic, t + (t < 1 ? 1e-9 : -1e-9));
	}
	return vec_unit(direction);
}

void cubic_halve(const struct cubic *cubic, struct cubic halves[2]);
// For a stretch that bends little.
double cubic_length(const struct cubic *cubic, double from, double to);
struct bounds cubic_bounds(const struct cubic *cubic);
