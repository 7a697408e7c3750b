#include "scene/node.h"

#include <stdlib.h>

#include "scene/drawing.h"

_Static_assert(SCENE_MAX_DEPTH - 1 <= UINT8_MAX, "a depth is kept in a byte");

static bool read_children(const struct edit *edit, const struct place *owner_place, const json_t *owner,
	uint32_t parent, int depth);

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

bool view_check_camera(
	struct reader *reader, const struct place *view_place, const json_t *json, const struct element *view) {
	const struct place *place = PLACE_KEY(view_place, "camera");
	const char *id = json_string_value(json_object_get(json, "camera"));
	if (!id) {
		return true;
	}
	const struct tree *tree = &reader->layer->tree;
	uint32_t camera = json_integer_value(json_object_get(tree->page->ids, id));
	const struct element *element = drawing_find(tree->page, camera);
	if (element || tree_node(tree, camera)->type != NODE_CAMERA) {
		return reader_invalid(reader, place, "must be the id of a camera, not of %s",
			element ? element_tables[element->type].noun : node_tables[tree_node(tree, camera)->type].noun);
	}
	uint32_t root = ((const struct tree_view *)tree->views.items)[view->view.number].node;
	if (camera < root || camera >= tree_node(tree, root)->view.end) {
		return reader_invalid(reader, place, "that camera is in another view3d");
	}
	return true;
}

static struct tree_view *current_view(const struct tree *tree) {
	return (struct tree_view *)tree->views.items + tree->views.count - 1;
}

static bool add_camera(const struct edit *edit, const struct place *place, uint32_t index) {
	struct tree_view *view = current_view(edit->tree);
	if (!view->first_camera) {
		view->first_camera = index;
	}
	struct node *camera = tree_node(edit->tree, index);
	for (struct node *node = camera; node->type != NODE_VIEW && !node->carries_camera;
		 node = tree_node(edit->tree, node->parent)) {
		node->carries_camera = true;
	}
	struct array *slots = &edit->reader->layer->depth_ranges;
	camera->camera.number = slots->count;
	struct depth_range *range =
		depth_range_create(edit->reader, place, camera->camera.near, camera->camera.far);
	return range && layer_add_slot(edit->reader, slots, range);
}

static bool add_light(const struct edit *edit, const struct place *place, uint32_t index) {
	if (++current_view(edit->tree)->light_count > RASTER_MAX_LIGHTS) {
		return reader_too_many(edit->reader, place, "a view3d", RASTER_MAX_LIGHTS, "lights");
	}
	uint32_t *light = array_push(&edit->tree->lights, sizeof(*light));
	if (!light) {
		return reader_out_of_memory(edit->reader);
	}
	*light = index;
	return true;
}

static bool add_node(const struct edit *edit, const struct place *place, struct node node) {
	if (edit->tree->nodes.count == SCENE_MAX_NODES) {
		return reader_too_many(edit->reader, place, "a scene", SCENE_MAX_NODES, "nodes");
	}
	struct node *added = array_push(&edit->tree->nodes, sizeof(*added));
	if (!added) {
		return reader_out_of_memory(edit->reader);
	}
	*added = node;
	return true;
}

// NOLINTBEGIN(misc-no-recursion): SCENE_MAX_DEPTH bounds it.

static bool read_node(
	const struct edit *edit, const struct place *place, json_t *json, uint32_t parent, int depth) {
	struct reader *reader = edit->reader;
	uint32_t index = edit->tree->nodes.count;
	uint32_t type;
	return reader_proceed(reader) && node_read_type(reader, place, json, true, &type) &&
		add_node(edit, place, (struct node){ .type = type, .parent = parent }) &&
		node_read_id(reader, place, json, edit->tree->page->ids, index) &&
		properties_read(reader, place, json, &node_tables[type], tree_node(edit->tree, index)) &&
		animate_read(edit, place, json, json_string_value(json_object_get(json, "id")),
			(struct change){ .index = index }) &&
		(type != NODE_CAMERA || add_camera(edit, place, index)) &&
		(type != NODE_LIGHT || add_light(edit, place, index)) &&
		read_children(edit, place, json, index, depth + 1);
}

static bool read_children(const struct edit *edit, const struct place *owner_place, const json_t *owner,
	uint32_t parent, int depth) {
	const struct place *place = PLACE_KEY(owner_place, "children");
	const json_t *children = member_of(owner, "children");
	if (!node_check_children(edit->reader, place, children)) {
		return false;
	}
	if (json_array_size(children) > 0 && depth == SCENE_MAX_DEPTH) {
		return reader_too_many(edit->reader, place, "a scene", SCENE_MAX_DEPTH, "levels of nodes");
	}
	for (size_t i = 0; i < json_array_size(children); i++) {
		if (!read_node(edit, PLACE_INDEX(place, i), json_array_get(children, i), parent, depth)) {
			return false;
		}
	}
	return true;
}

// NOLINTEND(misc-no-recursion)

bool view_read(const struct edit *edit, const struct place *place, const json_t *json, struct element *view) {
	struct tree *tree = edit->tree;
	uint32_t index = tree->nodes.count;
	view->view.number = tree->views.count;
	if (tree->views.count == SCENE_MAX_VIEWS) {
		return reader_too_many(edit->reader, place, "a scene", SCENE_MAX_VIEWS, "views");
	}
	struct tree_view *added = array_push(&tree->views, sizeof(*added));
	if (!added) {
		return reader_out_of_memory(edit->reader);
	}
	*added = (struct tree_view){ .element = view, .node = index, .first_light = tree->lights.count };
	struct node root = { .type = NODE_VIEW, .visible = true, .opacity = 1, .view.element = view };
	if (!add_node(edit, place, root) || !read_children(edit, place, json, index, 1)) {
		return false;
	}
	tree_node(tree, index)->view.end = tree->nodes.count;
	return true;
}

bool nodes_sort_into_levels(struct reader *reader, struct tree *tree) {
	size_t count = tree->nodes.count;
	tree->order = calloc(count + 1, sizeof(*tree->order));
	uint8_t *depths = tree->order ? calloc(count + 1, sizeof(*depths)) : NULL;
	if (!depths) {
		return reader_out_of_memory(reader);
	}
	for (size_t i = 0; i < count; i++) {
		const struct node *node = tree_node(tree, i);
		depths[i] = node->type == NODE_VIEW ? 0 : depths[node->parent] + 1;
		tree->level_starts[depths[i] + 1]++;
		tree->level_count = MAX(tree->level_count, depths[i] + 1U);
	}
	uint32_t next[SCENE_MAX_DEPTH];
	for (size_t level = 0; level < SCENE_MAX_DEPTH; level++) {
		next[level] = tree->level_starts[level];
		tree->level_starts[level + 1] += tree->level_starts[level];
	}
	for (size_t i = 0; i < count; i++) {
		tree->order[next[depths[i]]++] = i;
	}
	free(depths);
	return true;
}
