// Where each node of a tree is at one time.
#pragma once

#include "scene/tree.h"

struct pool;

enum visibility { VIEW_HIDDEN, NODE_HIDDEN, NODE_SHOWN };

// Both arrays have an entry for each node, so a view's draws are a run of them, in document order.
struct pose {
	struct raster_draw *draws; // a view's own is not filled
	uint8_t *visibility; // the least of its own and of all above it
};

// Animates the nodes and fills the pose. Returns whether anything that shows has further to go.
bool pose_tree(struct pool *pool, const struct tree *tree, uint64_t time_ns, struct pose pose);
