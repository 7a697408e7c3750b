#include "vector/cubic.h"

void cubic_halve(const struct cubic *cubic, struct cubic halves[2]) {
	const vec *p = cubic->points;
	vec first = (p[0] + p[1]) / 2, between = (p[1] + p[2]) / 2, last = (p[2] + p[3]) / 2;
	vec before = (first + between) / 2, after = (between + last) / 2, middle = (before + after) / 2;
	halves[0] = (struct cubic){ { p[0], first, before, middle } };
	halves[1] = (struct cubic){ { middle, after, last, p[3] } };
}

// Gauss-Legendre quadrature, with three points.
double cubic_length(const struct cubic *cubic, double from, double to) {
	double middle = (from + to) / 2, offset = (to - from) / 2 * sqrt(0.6);
	double sides = vec_length(cubic_velocity(cubic, middle - offset)) +
		vec_length(cubic_velocity(cubic, middle + offset));
	return (to - from) * (5 * sides + 8 * vec_length(cubic_velocity(cubic, middle))) / 18;
}

struct bounds cubic_bounds(const struct cubic *cubic) {
	const vec *p = cubic->points;
	struct bounds box = bounds_include(bounds_include(BOUNDS_EMPTY, vec_to_point(p[0])), vec_to_point(p[3]));
	// The curve turns back where a t^2 + 2 b t + c is 0. Roots that do not exist come out as NaN or infinite.
	vec a = p[3] - p[0] + 3 * (p[1] - p[2]), b = p[0] - 2 * p[1] + p[2], c = p[1] - p[0];
	for (int axis = 0; axis < 2; axis++) {
		double q = -b[axis] - copysign(sqrt(b[axis] * b[axis] - a[axis] * c[axis]), b[axis]);
		const double roots[] = { q / a[axis], c[axis] / q };
		for (size_t i = 0; i < LENGTH(roots); i++) {
			if (roots[i] > 0 && roots[i] < 1) {
				box = bounds_include(box, vec_to_point(cubic_at(cubic, roots[i])));
			}
		}
	}
	return box;
}
