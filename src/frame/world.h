// The 3D worlds inside the views of one tree, posed only when one of them may have changed.
#pragma once

#include "frame/pose.h"

struct worlds {
	struct tree *tree;
	struct pose pose;
	struct raster_light *lights;
	struct world *each;
	int64_t time_ns;
	bool is_touched;
};

// Returns false when out of memory, and then still needs finishing.
bool worlds_init(struct worlds *worlds, struct tree *tree);
void worlds_finish(struct worlds *worlds);

void worlds_touch(struct worlds *worlds, const struct element *view);
// Marks the instances of each view whose world changes.
void worlds_pose(struct worlds *worlds, struct pool *pool, int64_t time_ns);

// It goes up with every change.
uint64_t world_version(const struct worlds *worlds, const struct element *view);
bool world_is_animating(const struct worlds *worlds, const struct element *view);
// Fills in all but the opacity. Returns false if there is nothing to see.
bool world_view(const struct worlds *worlds, const struct element *element, struct raster_rect rect,
	struct raster_view *result);
