// Puts the primitives of a draw in order, for those draws whose order matters.
#pragma once

#include "raster/kernels/tile.h"

// Draws the tile's visits from `first` to `end`, which are all that one draw has there.
void blend_draw(struct tile *tile, size_t first, size_t end) PER_ISA(blend_draw);
