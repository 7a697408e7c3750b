// A brute-force reference in double precision, which neither clips, snaps nor culls.
#pragma once

#include "support/shapes.h"

// What the view's camera sees of unlit triangles that are given in eye space, each with one alpha. A pixel is
// UNKNOWN if one of its samples is too close to an edge, a clipping plane or a second surface to be sure of.
struct picture raycast(struct shape shape, const struct raster_view *view);
