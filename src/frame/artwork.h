// The items that an instance draws itself.
#pragma once

#include "frame/easel.h"
#include "frame/shape.h"

// Replaces them. Returns false when out of memory.
bool artwork_paint(struct easel *easel);
// Adds what of an item is inside the clip. Returns false when out of memory.
bool artwork_add(struct easel *easel, const struct raster_item *item);
void artwork_clear(struct artwork *artwork);
void artwork_finish(struct artwork *artwork);

// The outline of a rect or an ellipse, or of what shows of an image.
struct shape artwork_outline(const struct easel *easel, struct figure **figure);
