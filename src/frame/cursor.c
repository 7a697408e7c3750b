#include "frame/cursor.h"

enum { PIXELS_PER_SIZE = 1080 }; // of the display's shorter side

// Its tip is at the origin.
static const struct point corners[] = { { 0.5F, 0.5F }, { 0.5F, 21 }, { 5.5F, 16.5F }, { 9, 24 },
	{ 12.5F, 22.5F }, { 9, 15 }, { 15.5F, 15 } };
static const struct bounds extent = { -1, -1, 17, 26 };
static const struct stroke rim = { .width = 1.25F, .miter_limit = 1, .join = JOIN_ROUND };

static struct matrix matrix_of(const struct cursor *cursor) {
	return (struct matrix){ cursor->scale, 0, 0, cursor->scale, cursor->place.x, cursor->place.y };
}

static void damage_area(const struct cursor *cursor, struct damage *damage) {
	const struct area area = area_intersect(cursor->area, damage->surface);
	if (!area_is_empty(area)) {
		damage_add(damage, area, false);
	}
}

void cursor_move(struct cursor *cursor, struct frame_cursor place, struct damage *damage) {
	if (frame_cursor_equals(place, cursor->place)) {
		return;
	}
	if (cursor->arrow.verbs.count == 0 || cursor->arrow.out_of_memory) {
		path_finish(&cursor->arrow);
		cursor->arrow = (struct path){ 0 };
		path_add_points(&cursor->arrow, corners, LENGTH(corners), true);
	}
	damage_area(cursor, damage);
	cursor->place = place;
	cursor->scale = MAX(1, MIN(damage->surface.right, damage->surface.bottom) / PIXELS_PER_SIZE);
	cursor->area = place.is_shown && !cursor->arrow.out_of_memory
		? area_around(matrix_apply_bounds(matrix_of(cursor), extent))
		: (struct area){ 0 };
	damage_area(cursor, damage);
}

void cursor_list(const struct cursor *cursor, struct listing *listing) {
	if (area_is_empty(cursor->area)) {
		return;
	}
	struct raster_item item = {
		.kind = RASTER_ITEM_PATH,
		.rect = area_rect(cursor->area),
		.color = { 1, 1, 1, 1 },
		.path = { .path = &cursor->arrow, .matrix = matrix_of(cursor) },
	};
	listing_add_item(listing, &item);
	item.color[0] = item.color[1] = item.color[2] = 0;
	item.path.stroke = &rim;
	listing_add_item(listing, &item);
}

void cursor_finish(struct cursor *cursor) {
	path_finish(&cursor->arrow);
}
