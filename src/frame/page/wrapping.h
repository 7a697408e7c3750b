// What goes round an instance and its children. From the inside out: a clip, a mask, effects and opacity.
#pragma once

#include "frame/page/draft.h"
#include "frame/page/shape.h"

struct wrapping {
	bool has_clip, has_shadow, has_group;
	struct raster_item clip; // the mask of an inner group, where the items' rectangles will not do
	struct raster_item shadow; // under that, where a blurred box will do
	struct raster_group group; // round both
	struct area outer_clip;
	struct area content; // of the inner group
	struct figure *figure;
};

// Decides on all but the opacity, and changes the draft's space to that inside. False when out of memory.
bool wrapping_plan(struct draft *draft);
// Has the group take up the draft's alpha. Returns false when out of memory.
bool wrapping_fade(struct draft *draft);
// The area that it all draws on, from those of what it wraps and of its mask, which may be NULL.
struct area wrapping_fit(struct wrapping *wrapping, struct area content, const struct area *mask);
void wrapping_destroy(struct wrapping *wrapping);
