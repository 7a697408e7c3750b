// The value of an animation at one time.
#include <math.h>
#include <string.h>

#include "scene/motion/animate.h"
#include "scene/motion/morph.h"

// Within a round, as it runs forwards.
struct hold {
	double from_ns, until_ns;
};

// The way from one value to the next.
struct stretch {
	struct hold span;
	const float *from, *to;
	size_t width;
	enum interpolation interpolation;
	const struct easing *easing;
};

static const float *key_value(const struct keyframes *keys, size_t index) {
	return keys->values + (keys->interpolation == INTERPOLATION_CUBIC ? 3 * index + 1 : index) * keys->width;
}

// How many keyframes there have been by this time.
static size_t count_keys(const struct keyframes *keys, double time_ns) {
	size_t low = 0;
	for (size_t high = keys->count; low < high;) {
		size_t middle = (low + high) / 2;
		if (keys->times_ns[middle] <= time_ns) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

static struct stretch stretch_at(const struct animation *animation, double time_ns) {
	const struct keyframes *keys = animation->keyframes;
	struct stretch stretch = { { 0, animation->timing.duration_ns }, animation->from, animation->to,
		animation->count, INTERPOLATION_LINEAR, animation->timing.easing };
	if (!keys) {
		return stretch;
	}
	const size_t past = count_keys(keys, time_ns);
	const bool is_between = past > 0 && past < keys->count;
	stretch.from = key_value(keys, past > 0 ? past - 1 : 0);
	stretch.to = is_between ? key_value(keys, past) : stretch.from;
	stretch.width = keys->width;
	stretch.interpolation = is_between ? keys->interpolation : INTERPOLATION_STEP;
	stretch.easing = is_between && keys->easings ? keys->easings[past - 1] : stretch.easing;
	stretch.span.from_ns = past > 0 ? keys->times_ns[past - 1] : 0;
	if (past < keys->count) {
		stretch.span.until_ns = MIN(keys->times_ns[past], stretch.span.until_ns);
	}
	return stretch;
}

static void follow_spline(const struct stretch *stretch, float seconds, float t, float *value) {
	const float *leaving = stretch->from + stretch->width;
	const float *arriving = stretch->to - stretch->width;
	const float s = 1 - t;
	for (size_t i = 0; i < stretch->width; i++) {
		value[i] = s * s * ((1 + 2 * t) * stretch->from[i] + t * seconds * leaving[i]) +
			t * t * ((1 + 2 * s) * stretch->to[i] - s * seconds * arriving[i]);
	}
}

// Keyframes may go on past the end of a round, which then cuts their last stretch short.
static double length_of(const struct animation *animation, const struct stretch *stretch, double time_ns) {
	const struct keyframes *keys = animation->keyframes;
	bool is_cut = keys && stretch->span.until_ns == animation->timing.duration_ns;
	return (is_cut ? keys->times_ns[count_keys(keys, time_ns)] : stretch->span.until_ns) -
		stretch->span.from_ns;
}

static struct hold follow(
	const struct animation *animation, const struct stretch *stretch, double time_ns, float *value) {
	const size_t size = stretch->width * sizeof(float);
	const bool is_cubic = stretch->interpolation == INTERPOLATION_CUBIC;
	if (stretch->interpolation == INTERPOLATION_STEP ||
		(!is_cubic && memcmp(stretch->from, stretch->to, size) == 0)) {
		memcpy(value, stretch->from, size);
		return stretch->span;
	}
	const double start_ns = stretch->span.from_ns;
	const double length_ns = length_of(animation, stretch, time_ns);
	const struct eased eased = easing_apply(stretch->easing, (time_ns - start_ns) / length_ns);
	if (is_cubic) {
		follow_spline(stretch, (float)(length_ns / 1e9), (float)eased.value, value);
	} else {
		blend_values(
			animation->property, stretch->width, stretch->from, stretch->to, (float)eased.value, value);
	}
	if (eased.from == eased.until) {
		return (struct hold){ time_ns, time_ns };
	}
	return (struct hold){ start_ns + eased.from * length_ns,
		MIN(start_ns + eased.until * length_ns, stretch->span.until_ns) };
}

static struct hold sample_round(const struct animation *animation, double time_ns, float *value) {
	const struct stretch stretch = stretch_at(animation, time_ns);
	const struct hold hold = follow(animation, &stretch, time_ns, value);
	memset(value + stretch.width, 0, (animation->count - stretch.width) * sizeof(float));
	blend_limit(animation->property, animation->count, value);
	return hold;
}

// Before and after it runs, no easing counts.
static void sample_end(const struct animation *animation, bool is_far_end, float *value) {
	if (animation->keyframes) {
		sample_round(animation, is_far_end ? animation->timing.duration_ns : -1, value);
	} else {
		memcpy(value, is_far_end ? animation->to : animation->from, animation->count * sizeof(float));
	}
}

static bool runs_backwards(const struct timing *timing, double round) {
	bool is_reversed =
		timing->direction == DIRECTION_REVERSE || timing->direction == DIRECTION_ALTERNATE_REVERSE;
	return is_reversed != (timing->direction >= DIRECTION_ALTERNATE && fmod(round, 2) == 1);
}

int64_t animation_end(const struct animation *animation) {
	const struct timing *timing = &animation->timing;
	double length_ns = timing->duration_ns > 0 ? timing->duration_ns * timing->repeat : 0;
	return length_ns < 0x1p62 ? animation->start_ns + (int64_t)length_ns : INT64_MAX;
}

int64_t animation_sample(const struct animation *animation, int64_t time_ns, float *value) {
	const struct timing *timing = &animation->timing;
	if (time_ns < animation->start_ns) {
		sample_end(animation, runs_backwards(timing, 0), value);
		return animation->start_ns;
	}
	if (time_ns >= animation_end(animation)) {
		sample_end(
			animation, !runs_backwards(timing, isfinite(timing->repeat) ? timing->repeat - 1 : 0), value);
		return INT64_MAX;
	}
	const int64_t duration_ns = (int64_t)timing->duration_ns;
	const int64_t round = (time_ns - animation->start_ns) / duration_ns;
	const int64_t elapsed_ns = (time_ns - animation->start_ns) % duration_ns;
	const bool is_backwards = runs_backwards(timing, (double)round);
	const double at_ns = (double)(is_backwards ? duration_ns - elapsed_ns : elapsed_ns);
	const struct hold hold = sample_round(animation, at_ns, value);
	return time_ns + (int64_t)ceil(is_backwards ? at_ns - hold.from_ns : hold.until_ns - at_ns);
}

static int64_t run_expiry(struct animation *expiry, int64_t time_ns, bool *visible) {
	const int64_t end_ns = animation_end(expiry);
	const bool would_show = *visible || expiry->has_hidden;
	expiry->has_hidden = would_show && time_ns >= end_ns;
	*visible = would_show && !expiry->has_hidden;
	return time_ns < end_ns ? end_ns : INT64_MAX;
}

int64_t animation_run_any(struct animation *animation, int64_t time_ns, void *node) {
	void *field = (char *)node + animation->offset;
	switch (animation->kind) {
	case ANIMATION_RULE:
	case ANIMATION_CLOCK:
		return INT64_MAX;
	case ANIMATION_EXPIRY:
		return run_expiry(animation, time_ns, field);
	default:
		break;
	}
	const int64_t until_ns = animation->kind == ANIMATION_MORPH ? morph_run(animation, time_ns, node)
																: animation_sample(animation, time_ns, field);
	animation->has_ended = until_ns == INT64_MAX;
	return until_ns;
}

void animation_range(const struct animation *animation, float *low, float *high) {
	const struct keyframes *keys = animation->keyframes;
	for (size_t i = 0; i < animation->count; i++) {
		low[i] = keys ? INFINITY : MIN(animation->from[i], animation->to[i]);
		high[i] = keys ? -INFINITY : MAX(animation->from[i], animation->to[i]);
		for (size_t key = 0; keys && key < keys->count; key++) {
			float value = i < keys->width ? key_value(keys, key)[i] : 0;
			low[i] = MIN(low[i], value);
			high[i] = MAX(high[i], value);
		}
	}
}
