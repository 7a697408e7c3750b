// Moves an item by whole pixels.
#pragma once

#include "raster/raster.h"
#include "raster/scratch.h"

// What the item points to is left alone: it gets moved copies. Returns false if those do not fit.
bool move_item(struct raster_item *item, int x, int y, struct scratch *scratch);
