// Questions about a scene, which change nothing. Each returns a new reference to its method's result, or
// NULL when out of memory or with `error` set. `params` may be NULL.
#pragma once

#include "scene/scene.h"

struct element;

// Gives the x, y, width and height of an element on the display, or false if it is not drawn.
struct box_finder {
	bool (*find)(void *context, const struct element *element, float box[4]);
	void *context;
};

// node.get. It reads the live trees, so it is for whoever has the use of their frame.
json_t *scene_get_node(
	struct scene *scene, json_t *params, struct box_finder boxes, struct scene_error *error);
// text.measure. Any thread may ask; it is too slow for the main one.
json_t *scene_measure_text(struct scene *scene, json_t *params, struct scene_error *error);
// layer.list
json_t *scene_list_layers(struct scene *scene);

// The JSON Schema of a scene file.
json_t *scene_schema(void);
