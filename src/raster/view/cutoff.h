// A material's alpha cutoff at one place on a surface, for picking.
#pragma once

#include "raster/mesh/mesh.h"

// Goes by the nearest texel. A texture whose coordinates are generated counts as solid.
bool cutoff_removes(const struct raster_material *material, const struct vertex *vertex);
