// Reads node.update and resource.update into changes and claims.
#include <string.h>

#include "scene/drawing.h"
#include "scene/links.h"
#include "scene/node.h"
#include "scene/transaction.h"

bool update_properties(const struct edit *edit, const struct place *place, json_t *json,
	const struct property_table *table, struct change change) {
	struct reader *reader = edit->reader;
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		change.property = property_find(reader, here, table);
		if (!change.property || !property_check_updatable(reader, here, change.property)) {
			return false;
		}
		if (change.property->read &&
			(!property_read(reader, here, member, change.property, &change.value) ||
				!edit_change(edit, &change))) {
			return false;
		}
	}
	return true;
}

// Animations come last, so that one starts from a value that is set beside it.
static bool update_element(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element) {
	return transition_read(edit, place, json, place->key, (struct change){ .element = element }) &&
		element_read_properties(edit, place, json, element) &&
		element_read_content(edit, place, json, element) &&
		animate_read(edit, place, json, place->key, (struct change){ .element = element });
}

// Whether an update may have changed what its drawing expands to. Others have no need to look.
static bool names_link(const json_t *json) {
	return json_object_get(json, "node") || json_object_get(json, "mask") || json_object_get(json, "src");
}

static bool update_part(
	const struct edit *edit, const struct place *place, json_t *json, struct element *image, const char *id) {
	void **latest = edit_slot(edit, &image->committed);
	if (!latest) {
		return false;
	}
	struct drawing *drawing = ((const struct picture *)*latest)->drawing;
	if (!drawing) {
		return reader_fail(edit->reader, place, SCENE_ERROR_NOT_FOUND,
			"no part %s: that image is not an SVG file", quote(id).text);
	}
	uint32_t number;
	return reader_look_up(edit->reader, place, drawing->ids, "part", id, &number) &&
		update_element(edit, place, json, drawing_find(drawing, number)) &&
		(!names_link(json) || (links_check(edit, place, drawing) && links_import(edit, image, drawing)));
}

// Finds the image whose id, and a slash, begin `id`. Any id may have slashes of its own.
static struct element *find_image(const struct drawing *page, const char *id, const char **part) {
	for (size_t length = 1; length <= SCENE_MAX_NAME_LENGTH && id[length]; length++) {
		const json_t *number = id[length] == '/' ? json_object_getn(page->ids, id, length) : NULL;
		struct element *element = drawing_find(page, json_integer_value(number));
		if (element && element->type == ELEMENT_IMAGE) {
			*part = id + length + 1;
			return element;
		}
	}
	return NULL;
}

static bool update_node(const struct edit *edit, const struct place *place, json_t *json) {
	const struct drawing *page = edit->tree->page;
	const char *id = place->key;
	const char *part = NULL;
	struct element *image =
		strchr(id, '/') && !json_object_get(page->ids, id) ? find_image(page, id, &part) : NULL;
	if (image) {
		return update_part(edit, place, json, image, part);
	}
	uint32_t number;
	if (!reader_look_up(edit->reader, place, page->ids, "node", id, &number)) {
		return false;
	}
	struct element *element = drawing_find(page, number);
	return element ? update_element(edit, place, json, element)
				   : node_read_properties(edit, place, json, id, layer_node(edit->reader->layer, number));
}

bool update_nodes(const struct edit *edit, const json_t *params) {
	const struct place *place = PLACE_KEY(NULL, "nodes");
	json_t *table = json_object_get(params, "nodes");
	if (!reader_expect_object(edit->reader, place, table)) {
		return false;
	}
	const char *relinked = NULL;
	const char *id;
	json_t *entry;
	json_object_foreach(table, id, entry) {
		if (!reader_proceed(edit->reader) || !update_node(edit, PLACE_KEY(place, id), entry)) {
			return false;
		}
		relinked = names_link(entry) ? id : relinked;
	}
	return !relinked || links_check(edit, PLACE_KEY(place, relinked), edit->tree->page);
}

bool update_resources(const struct edit *edit, const json_t *params) {
	return library_read(edit, params, RESOURCE_MATERIAL) && library_read(edit, params, RESOURCE_TEXTURE) &&
		library_read(edit, params, RESOURCE_MESH);
}
