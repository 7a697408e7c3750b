#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/thread.h"
#include "scene/transaction.h"

static struct scene_transaction *queue_pop(struct transaction_queue *queue) {
	struct scene_transaction *first = STAILQ_FIRST(queue);
	if (first) {
		STAILQ_REMOVE_HEAD(queue, link);
	}
	return first;
}

static void *sweep(void *context) {
	struct scene *scene = context;
	for (;;) {
		pthread_mutex_lock(&scene->lock);
		while (STAILQ_EMPTY(&scene->garbage) && !scene->is_stopping) {
			pthread_cond_wait(&scene->has_garbage, &scene->lock);
		}
		struct scene_transaction *transaction = queue_pop(&scene->garbage);
		pthread_mutex_unlock(&scene->lock);
		if (!transaction) {
			return NULL;
		}
		transaction_free(transaction);
	}
}

struct scene *scene_create(void) {
	struct scene *scene = calloc(1, sizeof(*scene));
	if (!scene) {
		return NULL;
	}
	pthread_mutex_init(&scene->lock, NULL);
	pthread_cond_init(&scene->has_garbage, NULL);
	STAILQ_INIT(&scene->committed);
	STAILQ_INIT(&scene->garbage);

	int error = thread_start(&scene->sweeper, sweep, scene);
	if (error) {
		free(scene);
		errno = error;
		return NULL;
	}
	return scene;
}

void scene_destroy(struct scene *scene) {
	if (!scene) {
		return;
	}
	pthread_mutex_lock(&scene->lock);
	STAILQ_CONCAT(&scene->garbage, &scene->committed);
	scene->is_stopping = true;
	pthread_cond_signal(&scene->has_garbage);
	pthread_mutex_unlock(&scene->lock);
	pthread_join(scene->sweeper, NULL);
	for (size_t i = 0; i < scene->layer_count; i++) {
		shared_unref(scene->layers[i].layer);
	}
	pthread_cond_destroy(&scene->has_garbage);
	pthread_mutex_destroy(&scene->lock);
	free(scene);
}

uint64_t scene_revision(struct scene *scene) {
	pthread_mutex_lock(&scene->lock);
	uint64_t revision = scene->revision;
	pthread_mutex_unlock(&scene->lock);
	return revision;
}

struct scene_totals scene_totals(struct scene *scene) {
	pthread_mutex_lock(&scene->lock);
	struct scene_totals totals = { .layers = scene->layer_count };
	for (size_t i = 0; i < scene->layer_count; i++) {
		const struct tree *tree = &scene->layers[i].layer->tree;
		// The page's root is no node.
		totals.nodes += tree->page->elements.count - 1 + scene->layers[i].layer->nodes.count;
	}
	pthread_mutex_unlock(&scene->lock);
	return totals;
}

size_t scene_find_layer(const struct scene *scene, const char *name) {
	size_t position = 0;
	while (position < scene->layer_count && strcmp(scene->layers[position].name, name) != 0) {
		position++;
	}
	return position;
}

void scene_transaction_destroy(struct scene_transaction *transaction) {
	if (!transaction) {
		return;
	}
	transaction_give_way(transaction);
	// A quick one owns nothing big: whatever replaces its layer is freed after it.
	if (scene_transaction_is_quick(transaction)) {
		transaction_free(transaction);
		return;
	}
	struct scene *scene = transaction->scene;
	pthread_mutex_lock(&scene->lock);
	STAILQ_INSERT_TAIL(&scene->garbage, transaction, link);
	pthread_cond_signal(&scene->has_garbage);
	pthread_mutex_unlock(&scene->lock);
}

// Gives each target its position, and says whether all that the transaction builds on is still in place.
static bool is_current(const struct scene *scene, struct scene_transaction *transaction) {
	size_t layer_count = scene->layer_count;
	struct target *targets = transaction->targets.items;
	for (size_t i = 0; i < transaction->targets.count; i++) {
		struct target *target = &targets[i];
		target->position = scene_find_layer(scene, target->name);
		if (target->position == scene->layer_count) {
			target->position = layer_count++;
		} else if (target->base && target->base != scene->layers[target->position].layer) {
			return false;
		}
	}
	const struct claim *claims = transaction->claims.items;
	for (size_t i = 0; i < transaction->claims.count; i++) {
		if (*claims[i].slot != claims[i].base) {
			return false;
		}
	}
	return layer_count <= SCENE_MAX_LAYERS;
}

static void swap_in(struct scene *scene, struct scene_transaction *transaction) {
	struct target *targets = transaction->targets.items;
	for (size_t i = 0; i < transaction->targets.count; i++) {
		struct target *target = &targets[i];
		if (target->position == scene->layer_count) {
			snprintf(
				scene->layers[scene->layer_count++].name, sizeof(scene->layers[0].name), "%s", target->name);
		}
		target->replaced = scene->layers[target->position].layer;
		scene->layers[target->position].layer = shared_ref(target->latest);
	}
	struct claim *claims = transaction->claims.items;
	for (size_t i = 0; i < transaction->claims.count; i++) {
		*claims[i].slot = claims[i].latest;
		claims[i].latest = claims[i].base; // the reference that the slot had
	}
}

enum scene_commit scene_transaction_commit(struct scene_transaction *transaction) {
	struct scene *scene = transaction->scene;
	pthread_mutex_lock(&scene->lock);
	bool commits = is_current(scene, transaction);
	if (commits) {
		swap_in(scene, transaction);
		transaction_give_way(transaction);
		STAILQ_INSERT_TAIL(&scene->committed, transaction, link);
		scene->revision++;
	} else {
		transaction->times_overtaken++;
	}
	pthread_mutex_unlock(&scene->lock);
	return commits ? SCENE_COMMITTED : SCENE_OVERTAKEN;
}

static void deliver(struct scene_transaction *transaction, struct tree_stack *stack, uint64_t time_ns) {
	const struct target *targets = transaction->targets.items;
	for (size_t i = 0; i < transaction->targets.count; i++) {
		if (targets[i].latest != targets[i].replaced) {
			targets[i].latest->tree.epoch_ns = time_ns;
			targets[i].latest->tree.serial = stack->revision * SCENE_MAX_LAYERS + targets[i].position + 1;
			stack->trees[targets[i].position] = &targets[i].latest->tree;
			targets[i].latest->tree.layer = transaction->scene->layers[targets[i].position].name;
			stack->count = MAX(stack->count, targets[i].position + 1);
		}
	}
	struct change *changes = transaction->changes.items;
	for (size_t i = 0; i < transaction->changes.count; i++) {
		change_apply(&changes[i], time_ns);
	}
	stack->revision++;
}

void scene_deliver(struct scene *scene, struct tree_stack *stack, uint64_t time_ns) {
	struct transaction_queue queue = STAILQ_HEAD_INITIALIZER(queue);
	pthread_mutex_lock(&scene->lock);
	STAILQ_CONCAT(&queue, &scene->committed);
	pthread_mutex_unlock(&scene->lock);
	for (struct scene_transaction *transaction; (transaction = queue_pop(&queue));) {
		deliver(transaction, stack, time_ns);
		scene_transaction_destroy(transaction);
	}
	for (size_t i = 0; i < stack->count; i++) {
		tree_settle(stack->trees[i]);
	}
}

bool scene_set_with_warnings(struct scene *scene, json_t *document, const struct scene_resolver *resolver,
	json_t **warnings, struct scene_error *error) {
	*warnings = NULL;
	json_t *params = json_pack("{sO}", "scene", document);
	struct scene_transaction *transaction = scene_transaction_create(scene);
	error->operation = 0;
	bool ok = (params && transaction && scene_transaction_add(transaction, SCENE_SET, params)) ||
		reader_out_of_memory(&(struct reader){ .error = error });
	do {
		ok = ok && scene_transaction_prepare(transaction, resolver, NULL, error);
		json_decref(*warnings);
		*warnings = ok ? json_incref(transaction->warnings) : NULL;
	} while (ok && scene_transaction_commit(transaction) == SCENE_OVERTAKEN);
	if (!ok) {
		scene_transaction_destroy(transaction);
	}
	json_decref(params);
	return ok;
}

bool scene_set(
	struct scene *scene, json_t *document, const struct scene_resolver *resolver, struct scene_error *error) {
	json_t *warnings;
	bool ok = scene_set_with_warnings(scene, document, resolver, &warnings, error);
	json_decref(warnings);
	return ok;
}
