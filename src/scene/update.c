// Reads node.update and resource.update into changes and claims.
#include <string.h>

#include "scene/drawing.h"
#include "scene/links.h"
#include "scene/node.h"
#include "scene/transaction.h"

typedef bool entry_reader(const struct edit *edit, const struct place *place, json_t *json, uint32_t index);

// Adds a change like `change` for each property that `json` names.
static bool add_changes(const struct edit *edit, const struct place *place, json_t *json,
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

static bool check_camera(const struct edit *edit, const struct place *place, json_t *json, uint32_t index) {
	if (!json_object_get(json, "near") && !json_object_get(json, "far")) {
		return true;
	}
	void **slot = layer_slot(&edit->reader->layer->depth_ranges, tree_node(edit->tree, index)->camera.number);
	struct claim *claim = transaction_claim(edit->transaction, edit->reader, slot);
	if (!claim) {
		return false;
	}
	struct depth_range *old = claim->latest;
	struct node camera = { .camera = { .near = old->near, .far = old->far } };
	if (!properties_update(edit->reader, place, json, &node_tables[NODE_CAMERA], &camera)) {
		return false;
	}
	claim->latest = depth_range_create(edit->reader, place, camera.camera.near, camera.camera.far);
	shared_unref(old);
	return claim->latest;
}

// Animations come last in these two, so that one starts from a value that is set beside it.

static bool update_3d_node(const struct edit *edit, const struct place *place, json_t *json, uint32_t index) {
	enum node_type type = tree_node(edit->tree, index)->type;
	return transition_read(edit, place, json, place->key, (struct change){ .index = index }) &&
		add_changes(edit, place, json, &node_tables[type],
			   (struct change){ .kind = CHANGE_NODE, .index = index }) &&
		(type != NODE_CAMERA || check_camera(edit, place, json, index)) &&
		animate_read(edit, place, json, place->key, (struct change){ .index = index });
}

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
	return element ? update_element(edit, place, json, element) : update_3d_node(edit, place, json, number);
}

static bool update_material(
	const struct edit *edit, const struct place *place, json_t *json, uint32_t index) {
	return add_changes(
		edit, place, json, &material_table, (struct change){ .kind = CHANGE_MATERIAL, .index = index });
}

static bool replace_resource(const struct edit *edit, const struct place *place, json_t *json, uint32_t index,
	const struct resource_type *type, const struct array *slots) {
	struct claim *claim = transaction_claim(edit->transaction, edit->reader, layer_slot(slots, index));
	if (!claim) {
		return false;
	}
	// An earlier change may still point at the old one, but this one overwrites it before any frame.
	void *old = claim->latest;
	claim->latest = type->read(edit->reader, place, json, old);
	shared_unref(old);
	if (!claim->latest) {
		return false;
	}
	struct change change = { .index = index };
	type->describe(claim->latest, &change);
	return edit_change(edit, &change);
}

static bool update_mesh(const struct edit *edit, const struct place *place, json_t *json, uint32_t index) {
	return replace_resource(edit, place, json, index, &mesh_type, &edit->reader->layer->meshes);
}

static bool update_texture(const struct edit *edit, const struct place *place, json_t *json, uint32_t index) {
	return replace_resource(edit, place, json, index, &texture_type, &edit->reader->layer->textures);
}

static bool update_each(const struct edit *edit, const json_t *params, const char *key, enum name_space space,
	entry_reader *read) {
	struct reader *reader = edit->reader;
	const struct place *place = PLACE_KEY(NULL, key);
	json_t *table = member_of(params, key);
	if (table && !reader_expect_object(reader, place, table)) {
		return false;
	}
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		const struct place *here = PLACE_KEY(place, name);
		uint32_t index;
		if (!reader_proceed(reader) ||
			!reader_look_up(
				reader, here, edit->reader->layer->names[space], name_space_nouns[space], name, &index) ||
			!read(edit, here, entry, index)) {
			return false;
		}
	}
	return true;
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
	return update_each(edit, params, "materials", NAMES_MATERIAL, update_material) &&
		update_each(edit, params, "textures", NAMES_TEXTURE, update_texture) &&
		update_each(edit, params, "meshes", NAMES_MESH, update_mesh);
}
