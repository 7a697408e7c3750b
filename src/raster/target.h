// Where a target shows the points of the picture. Nothing here needs its pixels.
#pragma once

#include "raster/rect.h"

static inline bool raster_rotation_swaps_axes(enum raster_rotation rotation) {
	return rotation == RASTER_ROTATE_90 || rotation == RASTER_ROTATE_270;
}

static inline size_t raster_format_bytes(enum raster_format format) {
	return format == RASTER_RGB565 ? 2 : 4;
}

// The target's surface as a viewer sees it: its size with the rotation undone, at 0, 0.
struct raster_rect raster_target_upright(const struct raster_target *target);
// The part of that which is not black bars.
struct raster_rect raster_target_fitted(const struct raster_target *target);
bool raster_target_is_scaled(const struct raster_target *target);
// 0 unless it is scaled.
size_t raster_target_copy_size(const struct raster_target *target);
// Of a scaled one: its rectangle of the picture, as its copy holds it.
struct raster_surface raster_target_copy(const struct raster_target *target);
// Of a scaled one: the pixels of the picture on which an area of the upright surface depends.
struct area raster_target_sources(const struct raster_target *target, struct area area);

// The pixels of the surface that change with a rectangle of the picture; perhaps none, with a width of 0.
struct raster_rect raster_target_damage(const struct raster_target *target, struct raster_rect changed);
// The point of the picture that shows at shares `x` and `y` of the surface's width and height. On a bar it is
// outside the target's rectangle.
void raster_target_locate(const struct raster_target *target, double *x, double *y);

// Where an area of something `width` by `height` is, once that has been turned.
static inline struct area area_turn(struct area area, int width, int height, enum raster_rotation rotation) {
	switch (rotation) {
	case RASTER_ROTATE_90:
		return (struct area){ height - area.bottom, area.left, height - area.top, area.right };
	case RASTER_ROTATE_180:
		return (
			struct area){ width - area.right, height - area.bottom, width - area.left, height - area.top };
	case RASTER_ROTATE_270:
		return (struct area){ area.top, width - area.right, area.bottom, width - area.left };
	default:
		return area;
	}
}
