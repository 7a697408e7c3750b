#include "scene/node.h"

#include "scene/drawing.h"

bool node_read_type(
	struct reader *reader, const struct place *place, const json_t *json, bool is_in_view, uint32_t *type) {
	const struct property *here = is_in_view ? &node_type_property : &element_type_property;
	const struct property *elsewhere = is_in_view ? &element_type_property : &node_type_property;
	union value value;
	if (read_type(reader, place, json, "a node", here, &value)) {
		*type = value.index;
		return true;
	}
	const char *name = json_string_value(json_object_get(json, "type"));
	if (name && choice_find(elsewhere, name, &value.index)) {
		reader_report(reader, PLACE_KEY(place, "type"), SCENE_ERROR_INVALID_VALUE, "%s %s be inside a view3d",
			(is_in_view ? element_tables : node_tables)[value.index].noun, is_in_view ? "cannot" : "must");
	}
	return false;
}

bool node_read_id(
	struct reader *reader, const struct place *node_place, const json_t *json, json_t *ids, uint32_t number) {
	const struct place *place = PLACE_KEY(node_place, "id");
	const json_t *id = member_of(json, "id");
	if (!id) {
		return true;
	}
	const char *name = json_string_value(id);
	if (!reader_expect(reader, place, id, name, "a string") || !reader_check_name(reader, place, name)) {
		return false;
	}
	if (json_object_get(ids, name)) {
		return reader_fail(
			reader, place, SCENE_ERROR_DUPLICATE_ID, "an earlier node has the id %s", quote(name).text);
	}
	return reader_define(reader, ids, name, number);
}

bool node_check_children(struct reader *reader, const struct place *place, const json_t *children) {
	return !children || reader_expect(reader, place, children, json_is_array(children), "an array of nodes");
}

static bool find_node(struct reader *reader, const struct place *place, const json_t *json, bool is_camera,
	union value *value) {
	const struct layer *layer = reader->layer;
	uint32_t number;
	if (!reader_expect(reader, place, json, json_is_string(json), "a name") ||
		!reader_look_up(
			reader, place, layer->ids, is_camera ? "camera" : "node", json_string_value(json), &number)) {
		return false;
	}
	const struct element *element = drawing_find(layer->tree.page, number);
	struct node *node = element ? NULL : layer_node(layer, number);
	if (!node || (is_camera && node->type != NODE_CAMERA)) {
		return reader_invalid(reader, place, "must be the id of a %s, not of %s",
			is_camera ? "camera" : "3D node",
			node ? node_tables[node->type].noun : element_tables[element->type].noun);
	}
	value->shared = shared_ref(node);
	return true;
}

bool read_node_id(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return find_node(reader, place, json, false, value);
}

bool read_camera(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return find_node(reader, place, json, true, value);
}

struct growth {
	struct reader *reader;
	size_t light_count;
};

static struct node *add_node(
	struct growth *growth, const struct place *place, const json_t *json, struct node *parent) {
	struct reader *reader = growth->reader;
	struct array *nodes = &reader->layer->nodes;
	uint32_t type;
	if (!reader_proceed(reader) || !node_read_type(reader, place, json, true, &type)) {
		return NULL;
	}
	if (nodes->count == SCENE_MAX_NODES) {
		(void)reader_too_many(reader, place, "a scene", SCENE_MAX_NODES, "nodes");
		return NULL;
	}
	if (type == NODE_LIGHT && ++growth->light_count > RASTER_MAX_LIGHTS) {
		(void)reader_too_many(reader, place, "a view3d", RASTER_MAX_LIGHTS, "lights");
		return NULL;
	}
	struct node *node = node_create(type);
	if (node) {
		node_link(parent, node, NULL);
	}
	return reader_add_pointer(reader, nodes, node) &&
			node_read_id(reader, place, json, reader->layer->ids, nodes->count - 1)
		? node
		: NULL;
}

// NOLINTBEGIN(misc-no-recursion): SCENE_MAX_DEPTH bounds them.

static bool add_children(struct growth *growth, const struct place *owner_place, const json_t *owner,
	struct node *parent, int depth) {
	const struct place *place = PLACE_KEY(owner_place, "children");
	const json_t *children = member_of(owner, "children");
	if (!node_check_children(growth->reader, place, children)) {
		return false;
	}
	if (json_array_size(children) > 0 && depth == SCENE_MAX_DEPTH) {
		return reader_too_many(growth->reader, place, "a scene", SCENE_MAX_DEPTH, "levels of nodes");
	}
	for (size_t i = 0; i < json_array_size(children); i++) {
		const struct place *here = PLACE_INDEX(place, i);
		const json_t *json = json_array_get(children, i);
		struct node *child = add_node(growth, here, json, parent);
		if (!child || !add_children(growth, here, json, child, depth + 1)) {
			return false;
		}
	}
	return true;
}

static bool read_descendants(const struct edit *edit, const struct place *owner_place, const json_t *owner,
	const struct node *parent) {
	const struct place *place = PLACE_KEY(owner_place, "children");
	const json_t *children = parent->first_child ? json_object_get(owner, "children") : NULL;
	size_t i = 0;
	for (struct node *child = parent->first_child; child; child = child->next_sibling, i++) {
		const struct place *here = PLACE_INDEX(place, i);
		json_t *json = json_array_get(children, i);
		if (!reader_proceed(edit->reader) ||
			!node_read_properties(edit, here, json, json_string_value(json_object_get(json, "id")), child) ||
			!read_descendants(edit, here, json, child)) {
			return false;
		}
	}
	return true;
}

// NOLINTEND(misc-no-recursion)

bool view_read(const struct edit *edit, const struct place *place, const json_t *json, struct element *view) {
	struct tree *tree = edit->tree;
	if (tree->view_count == SCENE_MAX_VIEWS) {
		return reader_too_many(edit->reader, place, "a scene", SCENE_MAX_VIEWS, "views");
	}
	view->view.number = tree->view_count;
	tree->views[tree->view_count++] = view;
	view->view.root = node_create(NODE_VIEW);
	if (!view->view.root) {
		return reader_out_of_memory(edit->reader);
	}
	view->view.root->view = view;
	return add_children(&(struct growth){ .reader = edit->reader }, place, json, view->view.root, 1);
}

bool view_read_properties(
	const struct edit *edit, const struct place *place, const json_t *json, const struct element *view) {
	const struct layer *layer = edit->reader->layer;
	const char *id = json_string_value(json_object_get(json, "camera"));
	if (id && node_view(layer_node(layer, json_integer_value(json_object_get(layer->ids, id)))) != view) {
		return reader_invalid(edit->reader, PLACE_KEY(place, "camera"), "that camera is in another view3d");
	}
	return edit->transaction || read_descendants(edit, place, json, view->view.root);
}
