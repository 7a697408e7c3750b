// Points and directions with the precision that deep zooms need. Arithmetic operators work on them.
#pragma once

#include "vector/matrix.h"

typedef double vec __attribute__((vector_size(2 * sizeof(double))));

static inline vec vec_from_point(struct point point) {
	return (vec){ point.x, point.y };
}

static inline struct point vec_to_point(vec v) {
	return (struct point){ (float)v[0], (float)v[1] };
}

static inline double vec_dot(vec a, vec b) {
	vec products = a * b;
	return products[0] + products[1];
}

// Above 0 if `b` is clockwise from `a` on a page.
static inline double vec_cross(vec a, vec b) {
	return a[0] * b[1] - a[1] * b[0];
}

static inline double vec_length(vec v) {
	return sqrt(vec_dot(v, v));
}

// What has no direction points along x, as SVG's empty subpaths do.
static inline vec vec_unit(vec v) {
	double length = vec_length(v);
	return length > 0 ? v / length : (vec){ 1, 0 };
}

// A quarter turn anticlockwise on a page.
static inline vec vec_left(vec v) {
	return (vec){ v[1], -v[0] };
}

static inline vec vec_mix(vec from, vec to, double share) {
	return from + (to - from) * share;
}

static inline vec vec_transform(const struct matrix *matrix, vec v) {
	return (vec){ matrix->a, matrix->b } * v[0] + (vec){ matrix->c, matrix->d } * v[1] +
		(vec){ matrix->e, matrix->f };
}

struct extent {
	vec low, high;
};

static inline struct extent extent_grow(struct extent extent, double margin) {
	return (struct extent){ extent.low - margin, extent.high + margin };
}

static inline bool extent_holds(const struct extent *extent, vec v) {
	return v[0] >= extent->low[0] && v[0] <= extent->high[0] && v[1] >= extent->low[1] &&
		v[1] <= extent->high[1];
}

// A bit for each side that the point is beyond. What lies between points that share one is outside too.
static inline unsigned extent_outcode(const struct extent *extent, vec v) {
	return (v[0] < extent->low[0]) | (v[0] > extent->high[0]) << 1 | (v[1] < extent->low[1]) << 2 |
		(v[1] > extent->high[1]) << 3;
}
