#include <errno.h>
#include <stdlib.h>

#include "base/thread.h"
#include "scene/edit/transaction.h"

static bool has_garbage(const struct scene *scene) {
	return !STAILQ_EMPTY(&scene->garbage) || !STAILQ_EMPTY(&scene->discarded);
}

// The caller holds the lock, but not while this frees.
static void sweep_one(struct scene *scene) {
	struct scene_transaction *transaction = STAILQ_FIRST(&scene->garbage);
	struct layer *layer = transaction ? NULL : STAILQ_FIRST(&scene->discarded);
	if (transaction) {
		STAILQ_REMOVE_HEAD(&scene->garbage, link);
	} else {
		STAILQ_REMOVE_HEAD(&scene->discarded, link);
	}
	pthread_mutex_unlock(&scene->lock);
	if (transaction) {
		transaction_free(transaction);
	}
	shared_unref(layer);
	pthread_mutex_lock(&scene->lock);
}

static void *sweep(void *context) {
	struct scene *scene = context;
	pthread_mutex_lock(&scene->lock);
	while (has_garbage(scene) || !scene->is_stopping) {
		if (has_garbage(scene)) {
			sweep_one(scene);
		} else {
			pthread_cond_wait(&scene->has_garbage, &scene->lock);
		}
	}
	pthread_mutex_unlock(&scene->lock);
	return NULL;
}

void scene_discard_layer(struct scene *scene, struct layer *layer) {
	if (layer) {
		pthread_mutex_lock(&scene->lock);
		STAILQ_INSERT_TAIL(&scene->discarded, layer, link);
		pthread_cond_signal(&scene->has_garbage);
		pthread_mutex_unlock(&scene->lock);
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
	STAILQ_INIT(&scene->discarded);
	STAILQ_INIT(&scene->rack.removed);
	scene->era = era_create();

	int error = scene->era ? thread_start(&scene->sweeper, sweep, scene) : ENOMEM;
	if (error) {
		shared_unref(scene->era);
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
	STAILQ_CONCAT(&scene->discarded, &scene->rack.removed);
	scene->is_stopping = true;
	pthread_cond_signal(&scene->has_garbage);
	pthread_mutex_unlock(&scene->lock);
	pthread_join(scene->sweeper, NULL);
	for (size_t i = 0; i < scene->rack.count; i++) {
		shared_unref(scene->rack.items[i].layer);
	}
	shared_unref(scene->era);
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

// Whether all that the transaction builds on is still in place.
static bool is_current(struct scene_transaction *transaction) {
	FOR_EACH_RECORD(struct claim, claim, &transaction->claims) {
		if (*claim->slot != claim->base) {
			return false;
		}
	}
	return targets_are_current(transaction) && lineage_is_current(&transaction->lineage);
}

static void swap_in(struct scene_transaction *transaction) {
	targets_commit(transaction);
	lineage_commit(&transaction->lineage);
	FOR_EACH_RECORD(struct claim, claim, &transaction->claims) {
		*claim->slot = claim->latest;
		claim->latest = claim->base; // the reference that the slot had
	}
}

enum scene_commit scene_transaction_commit(struct scene_transaction *transaction) {
	struct scene *scene = transaction->scene;
	pthread_mutex_lock(&scene->lock);
	bool commits = is_current(transaction);
	if (commits) {
		swap_in(transaction);
		transaction_give_way(transaction);
		STAILQ_INSERT_TAIL(&scene->committed, transaction, link);
		scene->revision++;
	} else {
		transaction->times_overtaken++;
	}
	pthread_mutex_unlock(&scene->lock);
	return commits ? SCENE_COMMITTED : SCENE_OVERTAKEN;
}

bool scene_set_with_warnings(struct scene *scene, json_t *document, json_t *settings,
	const struct scene_resolver *resolver, json_t **warnings, struct scene_error *error) {
	*warnings = NULL;
	json_t *params = json_pack("{sO}", "scene", document);
	struct scene_transaction *transaction = scene_transaction_create(scene);
	error->operation = 0;
	bool ok = (params && (!settings || json_object_update_missing(params, settings) == 0) && transaction &&
				  scene_transaction_add(transaction, SCENE_SET, params)) ||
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
	bool ok = scene_set_with_warnings(scene, document, NULL, resolver, &warnings, error);
	json_decref(warnings);
	return ok;
}
