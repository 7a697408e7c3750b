// Whether a mesh hides all its back faces from whatever is outside it.
#pragma once

#include "raster/raster.h"

// Its triangles leave no gap, and face outwards. Needs its bounds.
bool mesh_is_closed(const struct raster_mesh *mesh);
