#include "scene/world/node.h"

#include "scene/edit/naming.h"

static bool find_node(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, bool is_camera, union value *value) {
	reader->scope.noun = is_camera ? "camera" : NULL;
	const struct entry *entry = name_refer(reader, place, ENTRY_NODE, json, property->flags & PROPERTY_DRAWS);
	reader->scope.noun = NULL;
	if (!entry) {
		return false;
	}
	struct node *node = entry_node(entry);
	if (!node || (is_camera && node->type != NODE_CAMERA)) {
		return reader_invalid(reader, place, "must be the id of a %s, not of %s",
			is_camera ? "camera" : "3D node", entry_table(entry)->noun);
	}
	value->shared = shared_ref(node);
	return true;
}

bool read_node_id(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	return find_node(reader, place, json, property, false, value);
}

bool read_camera(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	return find_node(reader, place, json, property, true, value);
}

bool view_create_root(struct reader *reader, struct element *view) {
	view->view.root = node_create(NODE_VIEW);
	if (!view->view.root) {
		return reader_out_of_memory(reader);
	}
	view->view.root->view = view;
	return true;
}

bool view_check_camera(
	struct reader *reader, const struct place *place, const json_t *json, const struct element *view) {
	const char *id = json_string_value(json_object_get(json, "camera"));
	return !id || lineage_is_within(reader, name_find(reader, ENTRY_NODE, id), view->entry) ||
		reader_invalid(reader, PLACE_KEY(place, "camera"), "that camera is in another view3d");
}
