#include "gesture/glide.h"

#include <math.h>

#include "base/util.h"

#define FLICK_LAG 0.35
#define NUDGE_LAG 0.06
#define SPRING_RATE 14.0 // per second, critically damped
#define STRETCH 0.5 // how much of a finger's movement is followed, just past a limit
#define MOST_STRETCHED 0.99

static double nearest_allowed(const struct axis *axis, double value) {
	return CLAMP(value, axis->min, axis->max);
}

void axis_drag(struct axis *axis, double change) {
	if (axis->give <= 0) {
		axis->value = CLAMP(axis->value + change, MIN(axis->min, axis->value), MAX(axis->max, axis->value));
		return;
	}
	// Works out where the finger is from how far the value is stretched, so there is nothing to remember.
	const double excess = axis->value - nearest_allowed(axis, axis->value);
	const double share = MIN(fabs(excess) / axis->give, MOST_STRETCHED);
	const double finger = axis->value - excess + excess / (STRETCH * (1 - share)) + change;
	const double pull = (finger - nearest_allowed(axis, finger)) * STRETCH;
	axis->value = nearest_allowed(axis, finger) + pull / (1 + fabs(pull) / axis->give);
}

// It is aimed at a whole number, where text is sharp.
struct glide glide_flick(const struct axis *axis, double velocity) {
	const double distance = velocity == 0 ? 0 : round(axis->value + velocity * FLICK_LAG) - axis->value;
	return (struct glide){ distance / FLICK_LAG, FLICK_LAG };
}

struct glide glide_nudge(const struct axis *axis, struct glide earlier, double distance) {
	const double end = nearest_allowed(axis, axis->value + earlier.velocity * earlier.lag + distance);
	return (struct glide){ (end - axis->value) / NUDGE_LAG, NUDGE_LAG };
}

static bool spring(struct glide *glide, struct axis *axis, double seconds) {
	const double limit = nearest_allowed(axis, axis->value);
	const double excess = axis->value - limit;
	const double slope = glide->velocity + SPRING_RATE * excess;
	const double decay = exp(-SPRING_RATE * seconds);
	axis->value = limit + (excess + slope * seconds) * decay;
	glide->velocity = (glide->velocity - SPRING_RATE * slope * seconds) * decay;
	if (fabs(axis->value - limit) + fabs(glide->velocity) / SPRING_RATE > axis->grain) {
		return true;
	}
	axis->value = limit;
	glide->velocity = 0;
	return false;
}

bool glide_step(struct glide *glide, struct axis *axis, double seconds) {
	if (axis->give > 0 && axis->value != nearest_allowed(axis, axis->value)) {
		return spring(glide, axis, seconds);
	}
	const double distance = glide->velocity * glide->lag;
	const double left = distance * exp(-seconds / glide->lag);
	const bool ends = fabs(left) <= axis->grain;
	const double end = axis->value + distance;
	const double free_value = ends ? end : end - left;
	axis->value = CLAMP(free_value, MIN(axis->min, axis->value), MAX(axis->max, axis->value));
	if (axis->value == free_value || ends || axis->give <= 0) {
		const bool goes_on = axis->value == free_value && !ends;
		glide->velocity = goes_on ? left / glide->lag : 0;
		return goes_on;
	}
	const double left_at_limit = end - axis->value;
	glide->velocity = left_at_limit / glide->lag;
	return spring(glide, axis, glide->lag * log(left_at_limit / left));
}
