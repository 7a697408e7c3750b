// Questions about a scene, which change nothing. Each returns a new reference to its method's result, or
// NULL when out of memory or with `error` set. `params` may be NULL.
#pragma once

#include "scene/scene.h"

struct tree_stack;
struct entry;

// Gives the x, y, width and height that a node covers on the display, or false if it is not drawn.
struct box_finder {
	bool (*find)(void *context, const struct entry *node, double box[4]);
	void *context;
};

// node.get. It reads the live trees, so only their frame's user may ask; see frame_get_node().
json_t *scene_get_node(struct scene *scene, const struct tree_stack *stack, json_t *params,
	struct box_finder boxes, struct scene_error *error);
// text.measure. Any thread may ask; it is too slow for the main one.
json_t *scene_measure_text(struct scene *scene, json_t *params, struct scene_error *error);
// layer.list
json_t *scene_list_layers(struct scene *scene);

// An object of numbers.
json_t *scene_limits(void);
// The JSON Schema of a scene file.
json_t *scene_schema(void);
