// Where each 3D node of a tree is at one time.
#pragma once

#include "base/util.h"
#include "frame/world/roster.h"

struct pool;

// Of the 3D nodes and the materials of one view.
struct motion {
	_Atomic int64_t holds_until; // what shows stays as it is before this time
	atomic_bool is_possible; // there is an animation, though it may have ended
};

struct pose {
	const struct roster *roster;
	struct raster_draw *draws; // as many as the roster says, so that a view's are a run of them
	struct motion *motions; // one for each view
};

// Animates the nodes and fills the pose.
void pose_nodes(struct pool *pool, int64_t time_ns, struct pose pose);

// Notes that a view has animations. Any number of threads may do so at once.
void motion_add(struct motion *motion, int64_t holds_until);

// Returns until when all their values hold.
static inline int64_t pose_animate(struct animation *animations, int64_t time_ns, void *object) {
	int64_t holds_until = INT64_MAX;
	for (struct animation *animation = animations; animation; animation = animation->next) {
		int64_t until = animation_run(animation, time_ns, object);
		holds_until = MIN(holds_until, until);
	}
	return holds_until;
}

static inline const struct raster_affine *pose_matrix(struct pose pose, const struct placement *placement) {
	return &pose.draws[placement->draw].to_world;
}
