// The readers of the values that only 2D nodes have, other than paints and text.
#include <stdlib.h>
#include <string.h>

#include "scene/edit/naming.h"
#include "scene/page/edit.h"

enum { MAX_DASHES = 1 << 10 };

bool read_pair_or_default(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	struct property pair = *property;
	pair.size = 2 * sizeof(float);
	value->floats[2] = 0;
	return read_floats(reader, place, json, &pair, value);
}

bool read_size(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	if (!json_is_string(json)) {
		return read_pair_or_default(reader, place, json, property, value);
	}
	value->floats[2] = -1;
	return reader_expect(reader, place, json, strcmp(json_string_value(json), "page") == 0,
		"an array of 2 numbers or \"page\"");
}

bool read_element(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const struct entry *entry =
		name_refer(reader, place, ENTRY_ELEMENT, json, property->flags & PROPERTY_DRAWS);
	if (!entry) {
		return false;
	}
	value->element = entry_element(entry);
	return value->element ||
		reader_invalid(reader, place, "must be the id of a 2D node, but %s is inside a view3d",
			quote(json_string_value(json)).text);
}

bool read_anchor(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	struct entry *entry = value->shared = name_refer(reader, place, ENTRY_NODE, json, false);
	return entry &&
		(entry_holds_3d(entry) ||
			reader_invalid(reader, place, "must be the id of a 3D node or a view3d, not of %s",
				entry_table(entry)->noun));
}

bool read_dashes(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	size_t count = json_array_size(json);
	if (!reader_expect(reader, place, json, json_is_array(json), "an array of lengths")) {
		return false;
	}
	if (count == 0) {
		return true;
	}
	if (count > MAX_DASHES) {
		return reader_too_many(reader, place, "a dash", MAX_DASHES, "lengths");
	}
	struct dash_list *list = reader_allocate(reader, sizeof(*list) + count * sizeof(float), free);
	if (!list || !read_numbers(reader, place, json, property, list->lengths)) {
		free(list);
		return false;
	}
	list->count = count;
	value->shared = list;
	return true;
}

static void path_destroy(void *object) {
	struct shared_path *path = object;
	path_finish(&path->path);
	free(path);
}

static bool parse_path(
	struct reader *reader, const struct place *place, const char *data, struct path *path) {
	struct error cause;
	bool is_valid = path_parse(path, data, &cause);
	if (path->out_of_memory) {
		return reader_out_of_memory(reader);
	}
	return is_valid ? reader_charge(reader, place, (uint64_t)path->points.count * sizeof(struct point))
					: reader_invalid(reader, place, "%s", cause.message);
}

bool read_path(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	if (!reader_expect(reader, place, json, json_is_string(json), "a string of SVG path data")) {
		return false;
	}
	struct shared_path *path = reader_allocate(reader, sizeof(*path), path_destroy);
	if (!path || !parse_path(reader, place, json_string_value(json), &path->path)) {
		shared_unref(path);
		return false;
	}
	path->bounds = path_bounds(&path->path);
	value->shared = path;
	return true;
}

bool read_clip(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	struct clip *clip = &value->clip;
	if (json_is_boolean(json)) {
		clip->kind = json_is_true(json) ? CLIP_BOX : CLIP_NONE;
		return true;
	}
	if (json_is_string(json)) {
		clip->kind = CLIP_PATH;
		return read_path(reader, place, json, property, value);
	}
	clip->kind = CLIP_RECT;
	return reader_expect(reader, place, json, json_array_size(json) == LENGTH(clip->rect),
			   "true, false, [x, y, width, height] or path data") &&
		read_numbers(reader, place, json, &any_float, clip->rect) &&
		(MIN(clip->rect[2], clip->rect[3]) >= 0 ||
			reader_invalid(reader, place, "its width and height must be at least 0"));
}

static const struct property shadow_properties[] = {
	{ "offset", read_floats, FIELD(struct shadow, offset), ANY_FLOAT },
	{ "blur", read_floats, FIELD(struct shadow, blur), .max = FLT_MAX },
	{ "color", read_color, FIELD(struct shadow, color), .initial.floats = { 0, 0, 0, 0.5F } },
};
const struct property_table shadow_table = { "a shadow", PROPERTIES(shadow_properties) };

bool read_shadow(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return properties_read(reader, place, (json_t *)json, &shadow_table, &value->shadow);
}
