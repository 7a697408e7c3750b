#include "scene/query/query.h"

#include "scene/edit/naming.h"
#include "scene/edit/parts.h"
#include "scene/edit/transaction.h"
#include "scene/page/font_set.h"
#include "scene/page/text_settings.h"
#include "scene/query/describe.h"

struct get_settings {
	bool with_children;
};

static const struct property get_properties[] = {
	{ .name = "layer" },
	{ .name = "id" },
	{ "children", read_flag, FIELD(struct get_settings, with_children), .initial.flag = true },
};
static const struct property_table get_table = { "node.get", PROPERTIES(get_properties) };

static struct entry *find_node(struct reader *reader, const json_t *json) {
	const struct place *place = PLACE_KEY(NULL, "id");
	const char *id = json_string_value(json);
	const char *part = NULL;
	const struct entry *image =
		id && !name_find(reader, ENTRY_NODE, id) ? parts_find_image(reader, id, &part) : NULL;
	const struct drawing *drawing = image ? image->element->image.picture->drawing : NULL;
	if (!drawing) {
		return name_look_up(reader, place, ENTRY_ELEMENT, json);
	}
	reader->scope = (struct scope){ .settled = &drawing->names, .noun = "part" };
	return name_look_up_text(reader, place, ENTRY_ELEMENT, part);
}

static json_t *answer(const struct entry *entry, bool with_children, struct box_finder boxes) {
	float box[4];
	const bool has_box = entry->kind == ENTRY_ELEMENT && boxes.find(boxes.context, entry->element, box);
	return json_pack("{s:o, s:o, s:b}", "node", describe_node(entry, with_children), "box",
		has_box ? floats_write(box, LENGTH(box)) : json_null(), "expired", entry_has_expired(entry));
}

json_t *scene_get_node(
	struct scene *scene, json_t *params, struct box_finder boxes, struct scene_error *error) {
	struct lineage lineage;
	struct reader reader = { .error = error, .lineage = &lineage };
	struct get_settings settings = { .with_children = true };
	const char *name = target_name(&reader, params);
	if (!name || (params && !properties_read(&reader, NULL, params, &get_table, &settings)) ||
		!(reader.layer = target_look_up(scene, &reader, name))) {
		return NULL;
	}
	lineage_begin(&lineage, scene);
	reader.scope.settled = &reader.layer->names;
	const json_t *id = member_of(params, "id");
	const struct entry *entry = id ? find_node(&reader, id) : NULL;
	json_t *result = NULL;
	if (entry || !id) {
		result = entry
			? answer(entry, settings.with_children, boxes)
			: json_pack("{s:o, s:n, s:b}", "node", describe_page(&reader.layer->tree, settings.with_children),
				  "box", "expired", false);
		if (!result) {
			(void)reader_out_of_memory(&reader);
		}
	}
	lineage_finish(&lineage);
	shared_unref(reader.layer);
	return result;
}

// A layer that does not exist yet has the system's fonts, like any other.
static void *find_fonts(struct scene *scene, const char *name) {
	pthread_mutex_lock(&scene->lock);
	const struct berth *berth = rack_find(&scene->rack, name);
	void *set = berth ? shared_ref(berth->layer->fonts) : NULL;
	pthread_mutex_unlock(&scene->lock);
	return set;
}

static json_t *describe_layout(const struct text_layout *layout) {
	const struct bounds box = text_layout_box(layout);
	const struct bounds ink = text_layout_ink(layout);
	const float size[] = { box.right - box.left, box.bottom - box.top };
	const float inked[] = { ink.left, ink.top, ink.right - ink.left, ink.bottom - ink.top };
	return json_pack("{s:o, s:o, s:o}", "width", float_write(size[0]), "height", float_write(size[1]), "ink",
		floats_write(inked[2] > 0 ? inked : (float[4]){ 0 }, LENGTH(inked)));
}

json_t *scene_measure_text(struct scene *scene, json_t *params, struct scene_error *error) {
	static const struct property own[] = { { .name = "layer" } };
	static const struct property_table table = { "text.measure", PROPERTIES(own), .base = &text_table };
	struct reader reader = { .error = error };
	struct text_settings settings;
	text_settings_init(&settings);
	const char *name = target_name(&reader, params);
	if (!name || (params && !properties_update(&reader, NULL, params, &table, &settings))) {
		return NULL;
	}
	void *fonts = find_fonts(scene, name);
	struct text_layout *layout = text_settings_lay_out(&reader, NULL, &settings, font_set_fonts(fonts));
	shared_unref(fonts);
	if (!layout) {
		return NULL;
	}
	json_t *result = describe_layout(layout);
	text_layout_destroy(layout);
	if (!result) {
		(void)reader_out_of_memory(&reader);
	}
	return result;
}
