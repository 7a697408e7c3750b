// Aims a light's camera at just the casters whose shadows a view can see.
#pragma once

#include "raster/view/view.h"

// Drops from `casters`, an array of struct raster_draw, the floors and walls that have nothing behind them.
// `view` needs only its source and its projection. Returns false if no shadow can show.
bool shadow_fit(const struct view *view, struct raster_rect rect, const struct raster_light *light, int size,
	struct array *casters, struct raster_camera *camera, float from_eye[4][4]);
