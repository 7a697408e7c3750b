// The points of polylines and polygons. A list is a window on a block, so appending seldom copies.
#include <stdlib.h>
#include <string.h>

#include "scene/page/edit.h"

struct point_block {
	struct shared shared;
	atomic_size_t used; // points below this never change, and whoever raises it may write up to there
	size_t capacity;
	struct point points[];
};

static const struct property sides_field = { FIELD(struct element, points.sides) };
static const struct property most_property = {
	.read = read_count, .initial.index = SCENE_MAX_POINTS, .min = 1, .max = SCENE_MAX_POINTS
};

static void list_destroy(void *object) {
	struct point_list *list = object;
	shared_unref(list->block);
	free(list);
}

// Returns room for `count` more points at the list's end. A list that grows is given room to spare.
static struct point *extend(struct reader *reader, struct point_list *list, size_t count) {
	struct point_block *block = list->block;
	size_t end = block ? (size_t)(list->points - block->points) + list->count : 0;
	if (block && count <= block->capacity - end &&
		atomic_compare_exchange_strong(&block->used, &end, end + count)) {
		return block->points + end;
	}
	size_t capacity = 2 * list->count + count;
	block = reader_allocate(reader, sizeof(*block) + capacity * sizeof(struct point), free);
	if (!block) {
		return NULL;
	}
	block->capacity = capacity;
	atomic_init(&block->used, list->count + count);
	if (list->count > 0) {
		memcpy(block->points, list->points, list->count * sizeof(struct point));
	}
	shared_unref(list->block);
	list->block = block;
	list->points = block->points;
	return block->points + list->count;
}

static bool add_points(
	struct reader *reader, const struct place *place, const json_t *json, struct point_list *list) {
	size_t count = json_array_size(json) / 2;
	if (!json) {
		return true;
	}
	if (!reader_expect(reader, place, json,
			json_is_array(json) && json_array_size(json) % 2 == 0 && !json_is_array(json_array_get(json, 0)),
			"a flat array with an x and a y for each point")) {
		return false;
	}
	if (count > SCENE_MAX_POINTS) {
		return reader_too_many(reader, place, "a list", SCENE_MAX_POINTS, "points");
	}
	struct point *room = extend(reader, list, count);
	if (!room || !read_numbers(reader, place, json, &any_float, (float *)room)) {
		return false;
	}
	list->count += count;
	return reader_charge(reader, place, (uint64_t)count * sizeof(*room));
}

struct point_list *points_read(struct reader *reader, const struct place *place, const json_t *json) {
	struct point_list *list = reader_allocate(reader, sizeof(*list), list_destroy);
	if (list && !add_points(reader, place, json, list)) {
		shared_unref(list);
		return NULL;
	}
	return list;
}

static bool fill_list(struct reader *reader, const struct place *place, const json_t *json,
	const struct point_list *base, struct point_list *list) {
	union value most = { .index = base ? base->most : SCENE_MAX_POINTS };
	const json_t *most_json = json_object_get(json, "max_points");
	if (most_json &&
		!property_read(reader, PLACE_KEY(place, "max_points"), most_json, &most_property, &most)) {
		return false;
	}
	list->most = most.index;
	if (base && !json_object_get(json, "points")) {
		list->block = shared_ref(base->block);
		list->points = base->points;
		list->count = base->count;
	}
	if (!add_points(reader, PLACE_KEY(place, "points"), member_of(json, "points"), list) ||
		!add_points(reader, PLACE_KEY(place, "append"), member_of(json, "append"), list)) {
		return false;
	}
	if (list->count > list->most) {
		list->points += list->count - list->most;
		list->count = list->most;
	}
	return true;
}

// Whichever of `points` and `sides` was given last counts.
static bool choose_shape(
	const struct edit *edit, const struct place *place, const json_t *json, struct element *element) {
	bool has_points = member_of(json, "points");
	bool has_sides = member_of(json, "sides");
	if (has_points && has_sides) {
		return reader_invalid(edit->reader, place, "a polygon has \"points\" or \"sides\", not both");
	}
	if (!has_points && !has_sides && !edit->transaction) {
		return reader_fail(edit->reader, PLACE_KEY(place, "points"), SCENE_ERROR_MISSING_PROPERTY,
			"a polygon needs \"points\" or \"sides\"");
	}
	return !has_points ||
		edit_change(
			edit, &(struct change){ .kind = CHANGE_ELEMENT, .element = element, .property = &sides_field });
}

bool points_edit(const struct edit *edit, const struct place *place, json_t *json, struct element *element) {
	if (element->type == ELEMENT_POLYGON && !choose_shape(edit, place, json, element)) {
		return false;
	}
	if (edit->transaction && !json_object_get(json, "points") && !json_object_get(json, "append") &&
		!json_object_get(json, "max_points")) {
		return true;
	}
	void **base = edit_slot(edit, &element->committed);
	struct point_list *list = base ? reader_allocate(edit->reader, sizeof(*list), list_destroy) : NULL;
	if (!list || !fill_list(edit->reader, place, json, *base, list)) {
		shared_unref(list);
		return false;
	}
	return edit_content(edit, element, property_named(&element_tables[element->type], "points"), list);
}
