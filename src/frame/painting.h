// The list of items that paints a stack of trees at one time. Its memory is kept from frame to frame.
#pragma once

#include "frame/frame.h"
#include "frame/pose.h"

struct painting {
	struct array items; // of struct raster_item, which point into the arrays below
	struct array views, lights, draws, visibility;
	bool is_animating;
};

// Returns false when out of memory.
bool painting_build(struct painting *painting, struct pool *pool, const struct tree_stack *stack,
	const struct frame_job *job);
void painting_finish(struct painting *painting);
