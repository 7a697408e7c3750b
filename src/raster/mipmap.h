// Generates a texture's smaller levels, with a box filter.
#pragma once

#include "raster/texture.h"

// Texels of one level, along each axis. `end` is just past them.
struct texel_box {
	int start[3], end[3];
};

// Generates the part of a level that lies under a box of the level before, and returns that part.
struct texel_box mipmap_shrink(struct raster_texture *texture, int level, struct texel_box changed);
