// What a camera's properties mean to the rasterizer. Any float is safe.
#pragma once

#include "scene/world/affine.h"

// Fills in all but `to_eye`. `aspect` is the view's width over its height.
struct raster_camera lens_camera(const struct lens *lens, double aspect);

// Where a point of the world shows in a view at `rect`. False if it is not between the near and far planes.
bool lens_project(
	const struct raster_camera *camera, struct raster_rect rect, struct vec3 point, struct point *pixel);
