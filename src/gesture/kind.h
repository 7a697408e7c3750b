// What tells scrolling, panning and orbiting apart. Each moves a property of two numbers, and may zoom.
#pragma once

#include "frame/hit/spot.h"
#include "gesture/glide.h"

struct gesture_kind {
	const char *name;
	const char *moves, *zooms; // properties; the second is NULL for one that does not
	// The node that has those properties, if `node` answers to this gesture; else none.
	struct spot (*holder)(struct spot node);
	// Fills in each axis's limits and give. It has its value.
	void (*limit)(struct spot node, struct axis axes[2]);
	// From a finger's movement on the surface to that of the values.
	struct matrix (*gearing)(struct spot node);
	void (*zoom)(struct spot node, double factor, struct point focus);
	bool is_clamped; // the frame shows its value within the limits, unless the node is marked as stretched
};

extern const struct gesture_kind scroll_gesture, pan_gesture, orbit_gesture;

// The inverse of a map's linear part, or one that gives 0.
static inline struct matrix gearing_against(struct matrix matrix) {
	struct matrix inverse = { 0 };
	matrix.e = matrix.f = 0;
	matrix_invert(matrix, &inverse);
	return inverse;
}
