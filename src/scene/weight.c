// Guesses how much work an operation is, before it is checked.
#include <string.h>

#include "scene/drawing.h"
#include "scene/transaction.h"

// Numbers in an array, or bytes of path data, that take as long to read as one plain update.
enum { ITEMS_PER_WEIGHT = 64 };

// A key is judged by the type of node that it is most work for.
static bool is_slow_key(const char *key) {
	static const enum element_type types[] = { ELEMENT_TEXT, ELEMENT_IMAGE, ELEMENT_USE };
	for (size_t i = 0; i < LENGTH(types); i++) {
		const struct property *property = property_named(&element_tables[types[i]], key);
		if (property) {
			return property->flags & PROPERTY_SLOW;
		}
	}
	return false;
}

// `layer` may be NULL.
static size_t weigh_node(const struct layer *layer, const char *id, json_t *json) {
	const json_t *number = layer ? json_object_get(layer->ids, id) : NULL;
	const struct element *element =
		number ? drawing_find(layer->tree.page, json_integer_value(number)) : NULL;
	if (number && !element) {
		return 1;
	}
	size_t weight = 1;
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct property *property =
			element ? property_named(&element_tables[element->type], key) : NULL;
		bool is_slow = property ? property->flags & PROPERTY_SLOW : is_slow_key(key);
		if (is_slow || json_object_get(member, "src")) {
			return MAX_QUICK_WEIGHT + 1;
		}
		weight += (json_array_size(member) + json_string_length(member)) / ITEMS_PER_WEIGHT +
			json_array_size(json_object_get(member, "stops"));
	}
	return weight;
}

size_t operation_weigh(struct scene *scene, const struct operation *operation) {
	const json_t *params = operation->params;
	json_t *nodes = member_of(params, "nodes");
	if (operation->method == SCENE_SET || member_of(params, "meshes") || member_of(params, "textures") ||
		json_object_size(nodes) > MAX_QUICK_WEIGHT) {
		return MAX_QUICK_WEIGHT + 1;
	}
	const char *name = json_string_value(json_object_get(params, "layer"));
	size_t weight = json_object_size(member_of(params, "materials"));
	pthread_mutex_lock(&scene->lock);
	size_t position = scene_find_layer(scene, name ? name : "main");
	const struct layer *layer = position < scene->layer_count ? scene->layers[position].layer : NULL;
	const char *id;
	json_t *entry;
	json_object_foreach(nodes, id, entry) {
		weight += weigh_node(layer, id, entry);
	}
	pthread_mutex_unlock(&scene->lock);
	return MAX(weight, 1);
}
