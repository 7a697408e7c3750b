// Hits inside a view3d.
#pragma once

#include "frame/hit/hit.h"

// Returns false, and leaves *hit alone, if no mesh takes a touch there.
bool hit_world(struct spot view, struct point at, struct hit *hit);
// On the surface, around the meshes at and below a 3D node.
struct bounds hit_world_bounds(struct spot node);
