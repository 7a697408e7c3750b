// Points and affine maps of the plane.
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/util.h"

struct point {
	float x, y;
};

// Empty unless left <= right and top <= bottom.
struct bounds {
	float left, top, right, bottom;
};

// As in SVG: x' = a * x + c * y + e, and y' = b * x + d * y + f.
struct matrix {
	double a, b, c, d, e, f;
};

#define BOUNDS_EMPTY ((struct bounds){ INFINITY, INFINITY, -INFINITY, -INFINITY })
#define MATRIX_IDENTITY ((struct matrix){ .a = 1, .d = 1 })

static inline bool bounds_is_empty(struct bounds box) {
	return !(box.left <= box.right && box.top <= box.bottom);
}

static inline struct bounds bounds_union(struct bounds a, struct bounds b) {
	if (bounds_is_empty(a) || bounds_is_empty(b)) {
		return bounds_is_empty(a) ? b : a;
	}
	return (struct bounds){ MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
		MAX(a.bottom, b.bottom) };
}

static inline struct bounds bounds_intersect(struct bounds a, struct bounds b) {
	if (bounds_is_empty(a) || bounds_is_empty(b)) {
		return BOUNDS_EMPTY;
	}
	return (struct bounds){ MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
		MIN(a.bottom, b.bottom) };
}

static inline struct bounds bounds_include(struct bounds box, struct point point) {
	return bounds_union(box, (struct bounds){ point.x, point.y, point.x, point.y });
}

// What is empty stays so.
static inline struct bounds bounds_grow(struct bounds box, float margin) {
	if (bounds_is_empty(box)) {
		return box;
	}
	return (struct bounds){ box.left - margin, box.top - margin, box.right + margin, box.bottom + margin };
}

static inline struct matrix matrix_translation(double x, double y) {
	return (struct matrix){ .a = 1, .d = 1, .e = x, .f = y };
}

static inline struct matrix matrix_scaling(double x, double y) {
	return (struct matrix){ .a = x, .d = y };
}

// Clockwise on a page. Quarter turns are exact.
struct matrix matrix_rotation(double degrees);

// The map that applies `inner`, and then `outer`.
static inline struct matrix matrix_multiply(struct matrix outer, struct matrix inner) {
	return (struct matrix){
		.a = outer.a * inner.a + outer.c * inner.b,
		.b = outer.b * inner.a + outer.d * inner.b,
		.c = outer.a * inner.c + outer.c * inner.d,
		.d = outer.b * inner.c + outer.d * inner.d,
		.e = outer.a * inner.e + outer.c * inner.f + outer.e,
		.f = outer.b * inner.e + outer.d * inner.f + outer.f,
	};
}

// Returns false, and leaves *inverse alone, unless there is a finite one.
bool matrix_invert(struct matrix matrix, struct matrix *inverse);

static inline struct point matrix_apply(struct matrix matrix, struct point point) {
	return (struct point){ (float)(matrix.a * point.x + matrix.c * point.y + matrix.e),
		(float)(matrix.b * point.x + matrix.d * point.y + matrix.f) };
}

// The bounds of where the box goes.
struct bounds matrix_apply_bounds(struct matrix matrix, struct bounds box);

// The most that it stretches any length.
double matrix_largest_scale(struct matrix matrix);

// Whether it only scales, mirrors and moves.
static inline bool matrix_is_upright(struct matrix matrix) {
	return matrix.b == 0 && matrix.c == 0;
}
