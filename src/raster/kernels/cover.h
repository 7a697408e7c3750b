// Finds the samples that shapes cover and that pass the depth test, as patches.
#pragma once

#include "raster/kernels/tile.h"

// These take the vector of tile->shapes that starts at `first`.

// Adds to the patches of tile->depth.
void cover_opaque(struct tile *tile, int first) PER_ISA(cover_opaque);
// Leaves depth alone, and adds to tile->pending. Each patch links to its shape's lane.
// `with_ties` also takes samples that are just as near as what is there.
void cover_pending(struct tile *tile, int first, bool with_ties) PER_ISA(cover_pending);
// Makes opaque the patches that the last cover_pending() found, as far as they still pass.
void cover_commit_pending(struct tile *tile, int first) PER_ISA(cover_commit_pending);
