#include "raster/target.h"

static struct raster_rect rect_of(struct area area) {
	return (struct raster_rect){ area.left, area.top, area.right - area.left, area.bottom - area.top };
}

struct raster_rect raster_target_upright(const struct raster_target *target) {
	const struct raster_surface *surface = &target->surface;
	return raster_rotation_swaps_axes(target->rotation)
		? (struct raster_rect){ 0, 0, surface->height, surface->width }
		: (struct raster_rect){ 0, 0, surface->width, surface->height };
}

static int scale_length(int length, int to, int from) {
	return MAX((length * to + from / 2) / from, 1);
}

struct raster_rect raster_target_fitted(const struct raster_target *target) {
	const struct raster_rect room = raster_target_upright(target), rect = target->rect;
	const int width = MIN(scale_length(rect.width, room.height, rect.height), room.width);
	const int height = MIN(scale_length(rect.height, room.width, rect.width), room.height);
	return (struct raster_rect){ (room.width - width) / 2, (room.height - height) / 2, width, height };
}

size_t raster_target_copy_size(const struct raster_target *target) {
	const struct raster_rect room = raster_target_upright(target), rect = target->rect;
	const bool is_scaled = room.width != rect.width || room.height != rect.height;
	return is_scaled ? (size_t)rect.width * rect.height * sizeof(uint32_t) : 0;
}

struct raster_rect raster_target_damage(const struct raster_target *target, struct raster_rect changed) {
	const struct raster_rect room = raster_target_upright(target), rect = target->rect;
	struct area area = area_intersect((struct area){ 0, 0, rect.width, rect.height },
		area_move(
			(struct area){ 0, 0, changed.width, changed.height }, changed.x - rect.x, changed.y - rect.y));
	if (area_is_empty(area)) {
		return (struct raster_rect){ 0 };
	}
	if (raster_target_copy_size(target) > 0) {
		area = (struct area){ 0, 0, room.width, room.height };
	}
	return rect_of(area_turn(area, room.width, room.height, target->rotation));
}

void raster_target_locate(const struct raster_target *target, double *x, double *y) {
	for (enum raster_rotation turns = target->rotation; turns > RASTER_ROTATE_0; turns--) {
		const double across = *x;
		*x = *y;
		*y = 1 - across;
	}
	const struct raster_rect room = raster_target_upright(target), fitted = raster_target_fitted(target);
	*x = target->rect.x + (*x * room.width - fitted.x) * target->rect.width / fitted.width;
	*y = target->rect.y + (*y * room.height - fitted.y) * target->rect.height / fitted.height;
}
