#include "raster/target.h"

enum { CACHE_LINE = 64 }; // the scaler may read so far past either end of a copy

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

bool raster_target_is_scaled(const struct raster_target *target) {
	const struct raster_rect room = raster_target_upright(target);
	return room.width != target->rect.width || room.height != target->rect.height;
}

static size_t copy_pitch(const struct raster_target *target) {
	return roundup(target->rect.width * sizeof(uint32_t), CACHE_LINE);
}

size_t raster_target_copy_size(const struct raster_target *target) {
	return raster_target_is_scaled(target) ? copy_pitch(target) * target->rect.height + 3 * (size_t)CACHE_LINE
										   : 0;
}

// Like a surface with alpha, it will soon be read.
struct raster_surface raster_target_copy(const struct raster_target *target) {
	char *pixels = (char *)target->copy + CACHE_LINE + -(uintptr_t)target->copy % CACHE_LINE;
	return (
		struct raster_surface){ pixels, target->rect.width, target->rect.height, copy_pitch(target), true };
}

// From within one rectangle to within another. The filter reaches a pixel of whichever has the larger ones.
static struct area find_reach(struct area area, struct raster_rect from, struct raster_rect to) {
	area = area_move(area_grow(area, 1), -from.x, -from.y);
	area = (struct area){
		CLAMP(area.left, 0, from.width) * to.width / from.width,
		CLAMP(area.top, 0, from.height) * to.height / from.height,
		howmany(CLAMP(area.right, 0, from.width) * to.width, from.width),
		howmany(CLAMP(area.bottom, 0, from.height) * to.height, from.height),
	};
	return area_intersect(area_move(area_grow(area, 1), to.x, to.y), rect_area(to));
}

// A bar is drawn with the edge of the picture beside it.
struct area raster_target_sources(const struct raster_target *target, struct area area) {
	return find_reach(area, raster_target_fitted(target), target->rect);
}

static struct area scale_damage(const struct raster_target *target, struct area changed) {
	const struct raster_rect room = raster_target_upright(target), fitted = raster_target_fitted(target);
	const struct area area = find_reach(changed, target->rect, fitted), edges = rect_area(fitted);
	return (struct area){
		area.left > edges.left ? area.left : 0,
		area.top > edges.top ? area.top : 0,
		area.right < edges.right ? area.right : room.width,
		area.bottom < edges.bottom ? area.bottom : room.height,
	};
}

struct raster_rect raster_target_damage(const struct raster_target *target, struct raster_rect changed) {
	const struct raster_rect room = raster_target_upright(target), rect = target->rect;
	struct area area = area_intersect(rect_area(rect), rect_area(changed));
	if (area_is_empty(area)) {
		return (struct raster_rect){ 0 };
	}
	area = raster_target_is_scaled(target) ? scale_damage(target, area) : area_move(area, -rect.x, -rect.y);
	return area_rect(area_turn(area, room.width, room.height, target->rotation));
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
