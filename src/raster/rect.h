// Between the two ways to give a rectangle of pixels.
#pragma once

#include "raster/grid.h"
#include "raster/raster.h"

static inline struct raster_rect area_rect(struct area area) {
	return (struct raster_rect){ area.left, area.top, area.right - area.left, area.bottom - area.top };
}

static inline struct area rect_area(struct raster_rect rect) {
	return area_move((struct area){ 0, 0, rect.width, rect.height }, rect.x, rect.y);
}
