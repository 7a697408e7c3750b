#include "scene/node.h"

#include <stdlib.h>
#include <string.h>

struct builder {
	struct reader *reader;
	struct layer *layer;
	struct tree *tree;
	struct array depths; // of uint8_t, one for each node
};

_Static_assert(SCENE_MAX_DEPTH - 1 <= UINT8_MAX, "a depth is kept in a byte");

static bool read_children(struct builder *builder, const struct place *owner_place, const json_t *owner,
	uint32_t parent, int depth);

static bool too_many(
	struct reader *reader, const struct place *place, const char *owner, int most, const char *what) {
	return reader_fail(
		reader, place, SCENE_ERROR_LIMIT_EXCEEDED, "%s may have at most %d %s", owner, most, what);
}

bool view_check_camera(struct reader *reader, const struct place *place, uint32_t view, uint32_t camera) {
	const struct tree *tree = &reader->layer->tree;
	if (tree_node(tree, camera)->type != NODE_CAMERA) {
		return reader_invalid(reader, place, "must be the id of a camera, not of %s",
			node_tables[tree_node(tree, camera)->type].noun);
	}
	if (camera < view || camera >= tree_node(tree, view)->view.end) {
		return reader_invalid(reader, place, "that camera is in another view3d");
	}
	return true;
}

static bool read_type(
	struct reader *reader, const struct place *place, const json_t *json, int depth, enum node_type *type) {
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	const json_t *name = json_object_get(json, "type");
	if (!name) {
		return property_missing(reader, place, "a node", "type");
	}
	const struct place *here = PLACE_KEY(place, "type");
	union value value;
	if (!read_choice(reader, here, name, &node_type_property, &value)) {
		return false;
	}
	*type = value.index;
	if ((*type == NODE_VIEW) != (depth == 0)) {
		return reader_invalid(reader, here, "%s %s be inside a view3d", node_tables[*type].noun,
			depth == 0 ? "must" : "cannot");
	}
	return true;
}

static bool read_id(
	struct builder *builder, const struct place *node_place, const json_t *json, uint32_t index) {
	struct reader *reader = builder->reader;
	const struct place *place = PLACE_KEY(node_place, "id");
	const json_t *id = member_of(json, "id");
	if (!id) {
		return true;
	}
	const char *name = json_string_value(id);
	if (!reader_expect(reader, place, id, name, "a string") || !reader_check_name(reader, place, name)) {
		return false;
	}
	json_t *ids = builder->layer->names[NAMES_NODE];
	if (json_object_get(ids, name)) {
		return reader_fail(
			reader, place, SCENE_ERROR_DUPLICATE_ID, "an earlier node has the id %s", quote(name).text);
	}
	return reader_define(reader, ids, name, index);
}

static bool apply_now(struct reader *reader, struct change *change, void *context) {
	(void)reader;
	(void)context;
	change_apply(change, 0);
	return true;
}

static bool read_properties(
	struct builder *builder, const struct place *place, json_t *json, uint32_t index) {
	struct node *node = tree_node(builder->tree, index);
	return properties_read(builder->reader, place, json, &node_tables[node->type], node) &&
		animate_read(builder->reader, place, json, builder->tree, index, apply_now, NULL);
}

static struct tree_view *current_view(const struct tree *tree) {
	return (struct tree_view *)tree->views.items + tree->views.count - 1;
}

static bool add_camera(struct builder *builder, const struct place *place, uint32_t index) {
	struct tree_view *view = current_view(builder->tree);
	if (!view->first_camera) {
		view->first_camera = index;
	}
	struct node *camera = tree_node(builder->tree, index);
	for (struct node *node = camera; node->type != NODE_VIEW && !node->carries_camera;
		 node = tree_node(builder->tree, node->parent)) {
		node->carries_camera = true;
	}
	struct array *slots = &builder->layer->depth_ranges;
	camera->camera.number = slots->count;
	struct depth_range *range =
		depth_range_create(builder->reader, place, camera->camera.near, camera->camera.far);
	return range && layer_add_slot(builder->reader, slots, range);
}

static bool add_light(struct builder *builder, const struct place *place, uint32_t index) {
	if (++current_view(builder->tree)->light_count > RASTER_MAX_LIGHTS) {
		return too_many(builder->reader, place, "a view3d", RASTER_MAX_LIGHTS, "lights");
	}
	uint32_t *light = array_push(&builder->tree->lights, sizeof(*light));
	if (!light) {
		return reader_out_of_memory(builder->reader);
	}
	*light = index;
	return true;
}

// NOLINTBEGIN(misc-no-recursion): SCENE_MAX_DEPTH bounds it.

static bool read_view(struct builder *builder, const struct place *place, json_t *json, uint32_t index) {
	struct tree *tree = builder->tree;
	if (tree->views.count == SCENE_MAX_VIEWS) {
		return too_many(builder->reader, place, "a scene", SCENE_MAX_VIEWS, "views");
	}
	struct tree_view *view = array_push(&tree->views, sizeof(*view));
	if (!view) {
		return reader_out_of_memory(builder->reader);
	}
	*view = (struct tree_view){ .node = index, .first_light = tree->lights.count };
	// Children first, since the view may name one as its camera.
	if (!read_children(builder, place, json, index, 1) || !read_properties(builder, place, json, index)) {
		return false;
	}
	struct node *node = tree_node(tree, index);
	node->view.end = tree->nodes.count;
	return !member_of(json, "camera") ||
		view_check_camera(builder->reader, PLACE_KEY(place, "camera"), index, node->view.camera);
}

static bool read_node(
	struct builder *builder, const struct place *place, json_t *json, uint32_t parent, int depth) {
	enum node_type type = NODE_GROUP;
	if (!reader_proceed(builder->reader) || !read_type(builder->reader, place, json, depth, &type)) {
		return false;
	}
	uint32_t index = builder->tree->nodes.count;
	if (index == SCENE_MAX_NODES) {
		return too_many(builder->reader, place, "a scene", SCENE_MAX_NODES, "nodes");
	}
	uint8_t *level = array_push(&builder->depths, sizeof(*level));
	struct node *node = level ? array_push(&builder->tree->nodes, sizeof(*node)) : NULL;
	if (!node) {
		return reader_out_of_memory(builder->reader);
	}
	*level = depth;
	*node = (struct node){ .type = type, .parent = parent };
	if (!read_id(builder, place, json, index)) {
		return false;
	}
	if (type == NODE_VIEW) {
		return read_view(builder, place, json, index);
	}
	return read_properties(builder, place, json, index) &&
		(type != NODE_CAMERA || add_camera(builder, place, index)) &&
		(type != NODE_LIGHT || add_light(builder, place, index)) &&
		read_children(builder, place, json, index, depth + 1);
}

static bool read_children(struct builder *builder, const struct place *owner_place, const json_t *owner,
	uint32_t parent, int depth) {
	const struct place *place = PLACE_KEY(owner_place, "children");
	const json_t *children = member_of(owner, "children");
	if (children &&
		!reader_expect(builder->reader, place, children, json_is_array(children), "an array of nodes")) {
		return false;
	}
	if (json_array_size(children) > 0 && depth == SCENE_MAX_DEPTH) {
		return too_many(builder->reader, place, "a scene", SCENE_MAX_DEPTH, "levels of nodes");
	}
	for (size_t i = 0; i < json_array_size(children); i++) {
		if (!read_node(builder, PLACE_INDEX(place, i), json_array_get(children, i), parent, depth)) {
			return false;
		}
	}
	return true;
}

// NOLINTEND(misc-no-recursion)

static bool sort_into_levels(struct builder *builder) {
	struct tree *tree = builder->tree;
	const uint8_t *depths = builder->depths.items;
	size_t count = builder->depths.count;
	tree->order = calloc(count + 1, sizeof(*tree->order));
	if (!tree->order) {
		return reader_out_of_memory(builder->reader);
	}
	for (size_t i = 0; i < count; i++) {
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
	return true;
}

bool nodes_read(struct reader *reader, const json_t *document, struct layer *layer) {
	struct builder builder = { .reader = reader, .layer = layer, .tree = &layer->tree };
	bool ok = read_children(&builder, NULL, document, 0, 0) && sort_into_levels(&builder);
	array_finish(&builder.depths);
	return ok;
}
