// Guesses how much work an operation is, before it is checked.
#include <string.h>

#include "scene/edit/transaction.h"
#include "scene/node.h"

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

// `layer` may be NULL. Looking names up touches entries, for which a favoured transaction may be waiting.
static size_t weigh_node(const struct layer *layer, const char *id, json_t *json, bool may_name) {
	const struct entry *entry = layer ? names_find(&layer->names, ENTRY_NODE, id, NULL) : NULL;
	size_t weight = 1;
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct property *property = entry ? property_named(entry_table(entry), key) : NULL;
		bool is_slow = property ? property->flags & (PROPERTY_SLOW | PROPERTY_DRAWS) : is_slow_key(key);
		is_slow |= !may_name && entry_node(entry) && json_is_string(member);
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
	const enum scene_method method = operation->method;
	if (method == SCENE_LAYER_SET || method == SCENE_LAYER_REMOVE) {
		return 1;
	}
	if ((method != SCENE_NODE_UPDATE && method != SCENE_RESOURCE_UPDATE) || member_of(params, "meshes") ||
		member_of(params, "textures") || json_object_size(nodes) > MAX_QUICK_WEIGHT) {
		return MAX_QUICK_WEIGHT + 1;
	}
	const char *name = json_string_value(json_object_get(params, "layer"));
	size_t weight = json_object_size(member_of(params, "materials"));
	pthread_mutex_lock(&scene->lock);
	const struct berth *berth = rack_find(&scene->rack, name ? name : "main");
	const char *id;
	json_t *entry;
	json_object_foreach(nodes, id, entry) {
		weight += weigh_node(berth ? berth->layer : NULL, id, entry, !scene->favoured);
	}
	pthread_mutex_unlock(&scene->lock);
	return MAX(weight, 1);
}
