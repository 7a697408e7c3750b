#include "scene/transaction.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scene/picture.h"

enum { MAX_TIMES_OVERTAKEN = 2, POLL_US = 1000 };

static const struct property request_properties[] = { { .name = "layer" }, { .name = "wait" } };
static const struct property_table request_table = { PROPERTIES(request_properties) };

static const struct property set_properties[] = { { .name = "scene", .flags = PROPERTY_REQUIRED } };
static const struct property node_properties[] = { { .name = "nodes", .flags = PROPERTY_REQUIRED } };
static const struct property resource_properties[] = {
	{ .name = "meshes" },
	{ .name = "textures" },
	{ .name = "materials" },
};

static const struct property_table method_tables[] = {
	[SCENE_SET] = { "scene.set", PROPERTIES(set_properties), .base = &request_table },
	[SCENE_NODE_UPDATE] = { "node.update", PROPERTIES(node_properties), .base = &request_table },
	[SCENE_RESOURCE_UPDATE] = { "resource.update", PROPERTIES(resource_properties), .base = &request_table },
};

struct scene_transaction *scene_transaction_create(struct scene *scene) {
	struct scene_transaction *transaction = calloc(1, sizeof(*transaction));
	if (transaction) {
		transaction->scene = scene;
	}
	return transaction;
}

static void forget_preparation(struct scene_transaction *transaction) {
	struct change *changes = transaction->changes.items;
	for (size_t i = 0; i < transaction->changes.count; i++) {
		change_finish(&changes[i]);
	}
	struct claim *claims = transaction->claims.items;
	for (size_t i = 0; i < transaction->claims.count; i++) {
		shared_unref(claims[i].base);
		shared_unref(claims[i].latest);
	}
	struct target *targets = transaction->targets.items;
	for (size_t i = 0; i < transaction->targets.count; i++) {
		shared_unref(targets[i].base);
		shared_unref(targets[i].replaced);
	}
	array_finish(&transaction->changes);
	array_finish(&transaction->claims);
	array_finish(&transaction->targets);
	json_decref(transaction->claimed);
	transaction->claimed = NULL;
}

void transaction_free(struct scene_transaction *transaction) {
	forget_preparation(transaction);
	struct operation *operations = transaction->operations.items;
	for (size_t i = 0; i < transaction->operations.count; i++) {
		shared_unref(operations[i].built);
	}
	array_finish(&transaction->operations);
	json_decref(transaction->warnings);
	free(transaction);
}

bool scene_transaction_add(struct scene_transaction *transaction, enum scene_method method, json_t *params) {
	struct operation *operation = array_push(&transaction->operations, sizeof(*operation));
	if (!operation) {
		return false;
	}
	*operation = (struct operation){ .method = method, .params = params };
	if (scene_transaction_is_quick(transaction)) {
		transaction->weight += operation_weigh(transaction->scene, operation);
	}
	return true;
}

bool scene_transaction_is_quick(const struct scene_transaction *transaction) {
	return transaction->weight <= MAX_QUICK_WEIGHT;
}

json_t *scene_transaction_warnings(const struct scene_transaction *transaction) {
	return transaction->warnings;
}

bool transaction_add_change(
	struct reader *reader, struct change *change, struct scene_transaction *transaction) {
	struct change *added = array_push(&transaction->changes, sizeof(*added));
	if (!added) {
		change_finish(change);
		return reader_out_of_memory(reader);
	}
	*added = *change;
	return true;
}

struct claim *transaction_claim(struct scene_transaction *transaction, struct reader *reader, void **slot) {
	char key[32];
	snprintf(key, sizeof(key), "%p", (void *)slot);
	const json_t *known = json_object_get(transaction->claimed, key);
	if (known) {
		return (struct claim *)transaction->claims.items + json_integer_value(known);
	}
	if (!transaction->claimed) {
		transaction->claimed = json_object();
	}
	if (!reader_define(reader, transaction->claimed, key, transaction->claims.count)) {
		return NULL;
	}
	struct claim *claim = array_push(&transaction->claims, sizeof(*claim));
	if (!claim) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	pthread_mutex_lock(&transaction->scene->lock);
	*claim = (struct claim){ .slot = slot, .base = shared_ref(*slot), .latest = shared_ref(*slot) };
	pthread_mutex_unlock(&transaction->scene->lock);
	return claim;
}

static bool check_room_for_layers(const struct scene_transaction *transaction, struct reader *reader) {
	struct scene *scene = transaction->scene;
	const struct target *targets = transaction->targets.items;
	pthread_mutex_lock(&scene->lock);
	size_t count = scene->layer_count;
	// New layers are looked for only when there could be too many.
	for (size_t i = 0;
		 scene->layer_count + transaction->targets.count > SCENE_MAX_LAYERS && i < transaction->targets.count;
		 i++) {
		count += scene_find_layer(scene, targets[i].name) == scene->layer_count;
	}
	pthread_mutex_unlock(&scene->lock);
	return count <= SCENE_MAX_LAYERS ||
		reader_fail(reader, PLACE_KEY(NULL, "layer"), SCENE_ERROR_LIMIT_EXCEEDED,
			"there may be at most %d layers", SCENE_MAX_LAYERS);
}

static bool find_base(struct scene *scene, struct reader *reader, struct target *target) {
	struct suggestion suggestion = { .word = target->name };
	pthread_mutex_lock(&scene->lock);
	size_t position = scene_find_layer(scene, target->name);
	if (position < scene->layer_count) {
		target->latest = target->base = shared_ref(scene->layers[position].layer);
	}
	for (size_t i = 0; !target->base && i < scene->layer_count; i++) {
		suggestion_consider(&suggestion, scene->layers[i].name);
	}
	pthread_mutex_unlock(&scene->lock);
	return target->base ||
		reader_fail(reader, PLACE_KEY(NULL, "layer"), SCENE_ERROR_NOT_FOUND, "no layer %s%s",
			quote(target->name).text,
			suggestion.best ? suggestion_phrase(&suggestion).text : "; scene.set makes one");
}

static struct target *find_target(
	struct scene_transaction *transaction, struct reader *reader, const struct operation *operation) {
	const struct place *place = PLACE_KEY(NULL, "layer");
	const json_t *json = member_of(operation->params, "layer");
	const char *name = json ? json_string_value(json) : "main";
	if (!reader_expect(reader, place, json, name, "a name") || !reader_check_name(reader, place, name)) {
		return NULL;
	}
	struct target *targets = transaction->targets.items;
	for (size_t i = 0; i < transaction->targets.count; i++) {
		if (strcmp(targets[i].name, name) == 0) {
			return &targets[i];
		}
	}
	struct target *target = array_push(&transaction->targets, sizeof(*target));
	if (!target) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	*target = (struct target){ .name = name };
	bool ok = operation->method == SCENE_SET ? check_room_for_layers(transaction, reader)
											 : find_base(transaction->scene, reader, target);
	return ok ? target : NULL;
}

static bool prepare_operation(
	struct scene_transaction *transaction, struct reader *reader, struct operation *operation) {
	const struct property_table *table = &method_tables[operation->method];
	json_t *params = operation->params;
	if (!json_is_object(params)) {
		return reader_invalid(reader, NULL, "%s needs an object as its params", table->noun);
	}
	if (!reader_proceed(reader) || !properties_read(reader, NULL, params, table, NULL)) {
		return false;
	}
	struct target *target = find_target(transaction, reader, operation);
	if (!target) {
		return false;
	}
	if (operation->method == SCENE_SET) {
		if (!operation->built) {
			operation->built = layer_read(reader, json_object_get(params, "scene"));
		}
		target->latest = operation->built;
		return operation->built;
	}
	reader->layer = target->latest;
	reader->library = &target->latest->library;
	const struct edit edit = { reader, &target->latest->tree, transaction };
	return (operation->method == SCENE_NODE_UPDATE ? update_nodes : update_resources)(&edit, params);
}

// Without this, a ticking clock would for ever overtake a new font for the page that it is on.
static void wait_for_turn(struct scene_transaction *transaction, struct reader *reader) {
	struct scene_transaction *next = transaction->times_overtaken >= MAX_TIMES_OVERTAKEN ? transaction : NULL;
	while (!scene_transaction_is_quick(transaction) && reader_proceed(reader)) {
		struct scene_transaction *favoured = NULL;
		if (atomic_compare_exchange_strong(&transaction->scene->favoured, &favoured, next) ||
			favoured == transaction) {
			return;
		}
		usleep(POLL_US);
	}
}

void transaction_give_way(struct scene_transaction *transaction) {
	struct scene_transaction *favoured = transaction;
	atomic_compare_exchange_strong(&transaction->scene->favoured, &favoured, NULL);
}

bool scene_transaction_prepare(struct scene_transaction *transaction, const struct scene_resolver *resolver,
	const atomic_bool *cancel, struct scene_error *error) {
	forget_preparation(transaction);
	struct reader reader = {
		.error = error, .cancel = cancel, .resolver = resolver, .warnings = &transaction->warnings
	};
	struct operation *operations = transaction->operations.items;
	bool ok = true;
	wait_for_turn(transaction, &reader);
	for (size_t i = 0; ok && i < transaction->operations.count; i++) {
		error->operation = i;
		reader.element_count = 0;
		ok = prepare_operation(transaction, &reader, &operations[i]);
	}
	if (!ok) {
		// Work that is cut short fails in its own way; this puts the real cause in its place.
		reader_proceed(&reader);
	}
	pictures_finish(&reader);
	reader_finish(&reader);
	return ok;
}
