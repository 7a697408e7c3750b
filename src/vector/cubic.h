// Cubic Bézier curves, as t goes from 0 to 1.
#pragma once

#include "vector/vec.h"

struct cubic {
	vec points[4];
};

// Of the path's point before a PATH_CUBIC, and that verb's three.
struct cubic cubic_from_points(const struct point points[4]);

vec cubic_at(const struct cubic *cubic, double t);
// A unit vector, even where the curve comes to rest.
vec cubic_direction(const struct cubic *cubic, double t);
void cubic_halve(const struct cubic *cubic, struct cubic halves[2]);
// How many equal steps of t keep their chords within `tolerance`.
double cubic_steps(const struct cubic *cubic, double tolerance);
// For a stretch that bends little.
double cubic_length(const struct cubic *cubic, double from, double to);
struct bounds cubic_bounds(const struct cubic *cubic);
