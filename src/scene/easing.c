#include <math.h>

#include "scene/animation.h"

enum { MAX_NEWTON_STEPS = 20 };

// The inner control points of CSS's cubic Bézier curves, which run from (0, 0) to (1, 1).
static const struct {
	float x[2], y[2];
} curves[] = {
	[EASING_EASE] = { { 0.25F, 0.25F }, { 0.1F, 1 } },
	[EASING_EASE_IN] = { { 0.42F, 1 }, { 0, 1 } },
	[EASING_EASE_OUT] = { { 0, 0.58F }, { 0, 1 } },
	[EASING_EASE_IN_OUT] = { { 0.42F, 0.58F }, { 0, 1 } },
};

static float bezier(const float points[2], float t) {
	float s = 1 - t;
	return 3 * s * t * (s * points[0] + t * points[1]) + t * t * t;
}

static float bezier_slope(const float points[2], float t) {
	float s = 1 - t;
	return 3 * (s * s * points[0] + 2 * s * t * (points[1] - points[0]) + t * t * (1 - points[1]));
}

float easing_apply(enum easing easing, float progress) {
	if (easing == EASING_LINEAR) {
		return progress;
	}
	if (easing == EASING_STEP_START || easing == EASING_STEP_END) {
		return easing == EASING_STEP_START ? 1 : 0;
	}
	float t = progress;
	for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
		float miss = bezier(curves[easing].x, t) - progress;
		if (fabsf(miss) < 2e-6F) {
			break;
		}
		t -= miss / bezier_slope(curves[easing].x, t);
	}
	return bezier(curves[easing].y, t);
}
