// Turns a posed view3d into what the rasterizer takes.
#pragma once

#include "frame/pose.h"

struct raster_rect view_rect(const struct node *view, struct raster_rect page);

// `lights` has room for all of the view's. Returns false if there is nothing to see.
bool view_build(const struct tree *tree, const struct tree_view *view, struct pose pose,
	struct raster_rect rect, struct raster_light *lights, struct raster_view *result);
