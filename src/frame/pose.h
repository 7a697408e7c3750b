// Where each 3D node of a tree is at one time.
#pragma once

#include "scene/tree.h"

struct pool;

// Of the 3D nodes of one view.
enum motion {
	MOTION_POSSIBLE = 1 << 0, // there is an animation, though it may have ended
	MOTION_SHOWS = 1 << 1, // something that shows has further to go
};

// The first two have an entry for each node, so a view's draws are a run of them, in document order.
struct pose {
	struct raster_draw *draws; // a view's own is not filled
	bool *is_visible; // with all above it in its view
	atomic_uchar *motions; // one for each view
};

// Animates the nodes and fills the pose.
void pose_tree(struct pool *pool, const struct tree *tree, int64_t time_ns, struct pose pose);
