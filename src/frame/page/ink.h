// Paints and pictures, put on the surface for one instance.
#pragma once

#include "frame/page/draft.h"

// An instance keeps one paint of each.
enum ink_slot { INK_FILL, INK_STROKE, INK_SLOT_COUNT };

// The frame that shows now. It narrows the artwork's period to that frame's.
const struct raster_image *ink_frame(struct draft *draft, const struct picture *picture, int64_t start_ns);
// Keeps a copy, or returns NULL when out of memory.
const struct raster_paint *ink_keep(
	struct draft *draft, enum ink_slot slot, const struct raster_paint *paint);
// Gives the item its colour and paint, for a shape with these bounds. Returns false when out of memory.
bool ink_apply(struct draft *draft, enum ink_slot slot, const struct ink *ink, float opacity,
	struct bounds bounds, struct raster_item *item);
