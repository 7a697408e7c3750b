// Whether a point of the surface is on a 2D node's own geometry, as that was last placed.
#pragma once

#include "frame/page/draft.h"

// From the instance's coordinates to the surface.
struct matrix hit_matrix(const struct instance *instance);

bool hit_area(struct area area, struct point at);
bool hit_box(const struct instance *instance, struct point at);
// True if it has no clip, or one that its children's areas are already cut to.
bool hit_clip(const struct instance *instance, struct point at);
// Its fill and its stroke, or its picture.
bool hit_shape(const struct scenery *scenery, const struct instance *instance, struct point at);
