// CSS's easing functions.
#pragma once

#include <stdbool.h>

#include "base/shared.h"

struct easing_stop {
	float input, output;
};

// Immutable. NULL stands for linear.
struct easing {
	struct shared shared;
	enum { EASING_BEZIER, EASING_STEPS, EASING_STOPS } kind;
	bool jumps_at_start, jumps_at_end;
	size_t count; // of steps, or of stops
	struct easing_stop stops[]; // of a Bézier curve, its two inner control points
};

// Some progress, and the range of it over which the result stays the same.
struct eased {
	double value;
	double from, until;
};

// `progress` is from 0 to 1. The result may overshoot.
struct eased easing_apply(const struct easing *easing, double progress);
