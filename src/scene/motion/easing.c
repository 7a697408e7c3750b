#include "scene/motion/easing.h"

#include <math.h>

enum { MAX_SOLVER_STEPS = 40 };

// One coordinate of a curve from 0 to 1.
static double bezier(double first, double second, double t) {
	double s = 1 - t;
	return 3 * s * t * (s * first + t * second) + t * t * t;
}

static double bezier_slope(double first, double second, double t) {
	double s = 1 - t;
	return 3 * (s * s * first + 2 * s * t * (second - first) + t * t * (1 - second));
}

// Newton's method, which halves the bracket instead wherever the curve is too flat for it.
static double follow_bezier(const struct easing_stop points[2], double progress) {
	double low = 0;
	double high = 1;
	double t = progress;
	for (int i = 0; i < MAX_SOLVER_STEPS; i++) {
		double miss = bezier(points[0].input, points[1].input, t) - progress;
		if (fabs(miss) < 1e-7) {
			break;
		}
		*(miss < 0 ? &low : &high) = t;
		t -= miss / bezier_slope(points[0].input, points[1].input, t);
		t = t > low && t < high ? t : (low + high) / 2;
	}
	return bezier(points[0].output, points[1].output, t);
}

static struct eased follow_steps(const struct easing *easing, double progress) {
	double count = (double)easing->count;
	double step = fmin(floor(progress * count), count - 1);
	double jumps = count - 1 + easing->jumps_at_start + easing->jumps_at_end;
	return (struct eased){ (step + easing->jumps_at_start) / jumps, step / count, (step + 1) / count };
}

static double follow_stops(const struct easing *easing, double progress) {
	const struct easing_stop *stop = easing->stops;
	while (stop + 2 < easing->stops + easing->count && stop[1].input <= progress) {
		stop++;
	}
	double width = stop[1].input - stop[0].input;
	double share = width > 0 ? (progress - stop[0].input) / width : 1;
	return stop[0].output + ((double)stop[1].output - stop[0].output) * share;
}

struct eased easing_apply(const struct easing *easing, double progress) {
	if (easing && easing->kind == EASING_STEPS) {
		return follow_steps(easing, progress);
	}
	struct eased eased = { progress, progress, progress };
	if (easing) {
		eased.value = easing->kind == EASING_BEZIER ? follow_bezier(easing->stops, progress)
													: follow_stops(easing, progress);
	}
	return eased;
}
