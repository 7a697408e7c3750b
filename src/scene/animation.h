// One property of one node, on its way from one value to another.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

enum easing {
	EASING_LINEAR,
	EASING_EASE,
	EASING_EASE_IN,
	EASING_EASE_OUT,
	EASING_EASE_IN_OUT,
	EASING_STEP_START,
	EASING_STEP_END,
};

struct animation {
	struct animation *next; // of the same node
	float from[4], to[4];
	int64_t start_ns; // on its tree's clock
	double duration_ns; // of one round; a whole number, so that rounds end exactly
	double repeat; // INFINITY is forever
	enum easing easing;
	uint16_t offset, count; // of the floats that it moves, in the node
	bool is_awaited; // whether it is on that list of its tree
	LIST_ENTRY(animation) awaited_link;
	const char *property; // its name
	char id[]; // of the node, or empty
};

static inline void animation_unlist(struct animation *animation) {
	if (animation->is_awaited) {
		LIST_REMOVE(animation, awaited_link);
		animation->is_awaited = false;
	}
}

float easing_apply(enum easing easing, float progress);

// Writes the value at `time_ns` into the node, and returns whether there is more to come.
static inline bool animation_apply(const struct animation *animation, int64_t time_ns, void *node) {
	float *value = (float *)((char *)node + animation->offset);
	double elapsed_ns = time_ns > animation->start_ns ? (double)(time_ns - animation->start_ns) : 0;
	if (animation->duration_ns == 0 || elapsed_ns >= animation->duration_ns * animation->repeat) {
		for (int i = 0; i < animation->count; i++) {
			value[i] = animation->to[i];
		}
		return false;
	}
	double rounds = elapsed_ns / animation->duration_ns;
	float progress = (float)(rounds - (double)(int64_t)rounds);
	if (animation->easing != EASING_LINEAR) {
		progress = easing_apply(animation->easing, progress);
	}
	for (int i = 0; i < animation->count; i++) {
		value[i] = animation->from[i] + (animation->to[i] - animation->from[i]) * progress;
	}
	return true;
}
