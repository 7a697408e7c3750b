// What changes a node as time passes. Each node, 2D or 3D, and each material has a list of these.
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <sys/queue.h>

#include "scene/motion/easing.h"

enum animation_kind {
	ANIMATION_PLAIN, // forwards, and in a straight line
	ANIMATION_SHAPED,
	ANIMATION_MORPH, // see morph.h
	ANIMATION_RULE, // moves nothing: it is the timing for updates of its property, or of all if it has none
	ANIMATION_EXPIRY, // hides the node at its end
	ANIMATION_CLOCK, // moves nothing: it has the frame keep the time in a text
};

enum direction { DIRECTION_NORMAL, DIRECTION_REVERSE, DIRECTION_ALTERNATE, DIRECTION_ALTERNATE_REVERSE };
enum interpolation { INTERPOLATION_LINEAR, INTERPOLATION_STEP, INTERPOLATION_CUBIC };

// Immutable.
struct keyframes {
	struct shared shared;
	enum interpolation interpolation;
	size_t count; // at least 1
	size_t width; // floats in a value; any further ones of the property are 0
	double *times_ns; // none goes back
	float *values; // a cubic one lies between its two tangents, which are per second
	struct easing **easings; // one for each stretch between two keyframes, or NULL
};

struct timing {
	double duration_ns; // of one round; a whole number, so that rounds end exactly
	double repeat; // INFINITY is forever
	int64_t delay_ns;
	enum direction direction;
	struct easing *easing; // a reference
};

struct animation {
	struct animation *next; // of the same node
	enum animation_kind kind;
	uint16_t offset; // of the floats that it moves, in the node; for an expiry, of `visible`
	uint32_t count; // of those floats
	int64_t start_ns; // on its tree's clock, after the delay
	float *from, *to;
	struct timing timing;
	struct keyframes *keyframes; // a reference, or NULL
	const struct property *property;
	const char *id; // of the node, or empty
	json_t *spelling; // a reference to what it was read from, or NULL
	void *made; // a reference to the value that a morph makes; NULL for text
	bool has_from, is_transition;
	bool has_ended, has_morphed; // as of its last run
	bool has_hidden; // an expiry has hidden a node that was visible
	bool is_reported; // its end has been, and its return has not
	bool is_awaited; // whether it is on that list of its tree
	LIST_ENTRY(animation) awaited_link;
	float storage[];
};

static inline void animation_unlist(struct animation *animation) {
	if (animation->is_awaited) {
		LIST_REMOVE(animation, awaited_link);
		animation->is_awaited = false;
	}
}

// INT64_MAX if it has none.
int64_t animation_end(const struct animation *animation);
// Gives the lowest and highest that each of its floats gets, or near enough to frame it by.
void animation_range(const struct animation *animation, float *low, float *high);

// These write the value at `time_ns`, and return until when that holds: no later than `time_ns` while it
// moves, and INT64_MAX once it has ended.

int64_t animation_sample(const struct animation *animation, int64_t time_ns, float *value);
int64_t animation_run_any(struct animation *animation, int64_t time_ns, void *node);

static inline int64_t animation_run(struct animation *animation, int64_t time_ns, void *node) {
	const struct timing *timing = &animation->timing;
	const double elapsed_ns = (double)(time_ns - animation->start_ns);
	if (animation->kind != ANIMATION_PLAIN || elapsed_ns < 0 ||
		!(elapsed_ns < timing->duration_ns * timing->repeat)) {
		return animation_run_any(animation, time_ns, node);
	}
	float *value = (float *)((char *)node + animation->offset);
	const float *from = animation->from;
	const float *to = animation->to;
	const double rounds = elapsed_ns / timing->duration_ns;
	const float progress = (float)(rounds - (double)(int64_t)rounds);
	for (size_t i = 0, count = animation->count; i < count; i++) {
		value[i] = from[i] + (to[i] - from[i]) * progress;
	}
	return time_ns;
}
