// Plays the clips of a tree's models, and bends their meshes to their joints and weights.
#pragma once

#include "frame/world/silhouette.h"
#include "scene/resource/mesh.h"

// Zeroed is empty.
struct cast {
	struct array models; // of placements
	struct array puppets; // of pointers
};

// Comes after the roster is made. Returns false when out of memory.
bool cast_make(struct cast *cast, const struct roster *roster);
void cast_finish(struct cast *cast);

// Does what pose_nodes() does, and moves the models too.
void cast_pose(const struct cast *cast, struct pool *pool, int64_t time_ns, struct pose pose);
// Does what framing_measure() does, through the whole of each model's clip.
struct volume cast_measure(const struct cast *cast, struct pool *pool, int64_t time_ns, struct pose pose,
	size_t view, struct silhouette *silhouette);
