// Chooses how the primitives of a blended draw get their order.
#pragma once

#include "raster/pass.h"

// If the mesh has a BSP tree, ranks its triangles, and swaps the mesh for its pieces if the tree split any.
void draw_rank_faces(struct pass *pass, struct worker *worker, const struct view *view, struct draw *draw);
