// The items that an instance draws itself.
#pragma once

#include "frame/page/draft.h"
#include "frame/page/shape.h"

// Replaces them. Returns false when out of memory.
bool artwork_paint(struct draft *draft);
// Adds what of an item is inside the clip. Returns false when out of memory.
bool artwork_add(struct draft *draft, const struct raster_item *item);
void artwork_clear(struct artwork *artwork);
void artwork_finish(struct artwork *artwork);

// The outline of a rect or an ellipse, or of what shows of an image.
struct shape artwork_outline(const struct draft *draft, struct figure **figure);

// It borrows the style's dashes.
struct stroke artwork_pen(const struct style *style);
