// Places small glyphs as masks from the cache.
#pragma once

#include "text/layout.h"

// `matrix` leads from the run's baseline to the surface, here and below.
bool masks_suit(const struct run *run, struct matrix matrix);
// Appends the run's glyphs that may be in view, and gives their bounds. Fails when out of memory.
bool masks_place(struct text_placement *placement, const struct run *run, struct matrix matrix,
	struct raster_rect view, struct bounds *bounds);
void masks_release(struct text_placement *placement);
