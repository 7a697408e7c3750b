#include "scene/edit/operation.h"

#include "scene/edit/feedback.h"
#include "scene/edit/library.h"
#include "scene/edit/naming.h"
#include "scene/edit/packed.h"
#include "scene/edit/reshape.h"
#include "scene/edit/update.h"

#define REQUIRED(key) \
	{ .name = (key), .flags = PROPERTY_REQUIRED }
#define OPTIONAL(key) \
	{ .name = (key) }
#define PLACES OPTIONAL("parent"), OPTIONAL("before"), OPTIONAL("after"), OPTIONAL("index")
#define RESOURCES OPTIONAL("meshes"), OPTIONAL("textures"), OPTIONAL("materials")
#define PARAMS(method, ...) \
	{ method, PROPERTIES(((const struct property[]){ __VA_ARGS__ })), .base = &request_table }

static const struct property request_properties[] = { OPTIONAL("layer"), OPTIONAL("wait") };
const struct property_table request_table = { PROPERTIES(request_properties) };

static const struct property set_properties[] = {
	REQUIRED("scene"),
	{ "crossfade", read_real, FIELD(struct operation_settings, crossfade), .max = SCENE_MAX_SECONDS },
};

static const struct {
	struct property_table params;
	bool (*edit)(const struct edit *edit, json_t *params); // NULL for those that work on layers
	bool adds_names;
} methods[] = {
	[SCENE_SET] = { .params = { "scene.set", PROPERTIES(set_properties), .base = &layer_settings_table } },
	[SCENE_LAYER_SET] = { .params = { "layer.set", .base = &layer_settings_table } },
	[SCENE_LAYER_REMOVE] = { .params = { "layer.remove", .base = &request_table } },
	[SCENE_NODE_UPDATE] = { PARAMS("node.update", REQUIRED("nodes")), update_nodes, false },
	[SCENE_NODE_ADD] = { PARAMS("node.add", OPTIONAL("node"), OPTIONAL("nodes"), PLACES), nodes_add, true },
	[SCENE_NODE_REMOVE] = { PARAMS("node.remove", OPTIONAL("id"), OPTIONAL("ids")), nodes_remove, true },
	[SCENE_NODE_MOVE] = { PARAMS("node.move", REQUIRED("id"), PLACES), nodes_move, false },
	[SCENE_NODE_SET_CHILDREN] = { PARAMS("node.set_children", REQUIRED("nodes"), OPTIONAL("parent")),
		nodes_set_children, true },
	[SCENE_NODE_BIND] = { PARAMS("node.bind", REQUIRED("name"), REQUIRED("ids"), REQUIRED("properties")),
		packed_bind, true },
	[SCENE_NODE_UPDATE_PACKED] = { PARAMS("node.update_packed", REQUIRED("binding"), REQUIRED("src"),
									   OPTIONAL("first")),
		packed_update, false },
	[SCENE_RESOURCE_UPDATE] = { PARAMS("resource.update", RESOURCES), library_update, false },
	[SCENE_RESOURCE_SET] = { PARAMS("resource.set", RESOURCES, OPTIONAL("fonts")), library_set, true },
	[SCENE_RESOURCE_DROP] = { PARAMS("resource.drop", RESOURCES, OPTIONAL("fonts"), OPTIONAL("bindings")),
		library_drop, true },
};

bool operation_prepare(struct reader *reader, struct operation *operation) {
	const enum scene_method method = operation->method;
	json_t *params = operation->params;
	// The default layer needs no params to name it.
	if (!params && (method == SCENE_LAYER_SET || method == SCENE_LAYER_REMOVE)) {
		operation->settings = (struct operation_settings){ 0 };
	} else if (!json_is_object(params)) {
		return reader_invalid(reader, NULL, "%s needs an object as its params", methods[method].params.noun);
	} else if (!properties_read(reader, NULL, params, &methods[method].params, &operation->settings)) {
		return false;
	}
	struct target *target =
		target_find(reader->transaction, reader, params, method == SCENE_SET || method == SCENE_LAYER_SET);
	if (!target) {
		return false;
	}
	if (method == SCENE_LAYER_REMOVE) {
		target_remove(target);
		return true;
	}
	if (!methods[method].edit) {
		return (method == SCENE_SET ? target_set_scene : target_set)(reader, target, operation);
	}
	reader->layer = target->latest;
	return scope_enter_layer(reader, methods[method].adds_names) &&
		methods[method].edit(&(struct edit){ reader, &target->latest->tree, reader->transaction }, params) &&
		feedback_check(reader);
}
