// Where each node of a tree is at one time.
#pragma once

#include "scene/tree.h"

struct pool;

// Both arrays have an entry for each node, so a view's draws are a run of them, in document order.
struct pose {
	struct raster_draw *draws; // a view's own is not filled
	bool *is_shown; // it and all above it are visible
};

// Animates the nodes and fills the pose. Returns whether anything that shows has further to go.
bool pose_tree(struct pool *pool, const struct tree *tree, uint64_t time_ns, struct pose pose);
