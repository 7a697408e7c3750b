// The boxes and cones of a mesh's clusters, from their positions.
#pragma once

#include "raster/mesh/mesh.h"

// Leaves the cluster with no cone.
void bounds_fit_box(struct raster_mesh *mesh, size_t index);
void bounds_fit_cone(struct raster_mesh *mesh, size_t index);
// Once every cluster has its box: finds the whole mesh's, and gives it a new version.
void bounds_finish(struct raster_mesh *mesh);
