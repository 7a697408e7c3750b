#include "scene/edit/transaction.h"

#include <stdlib.h>
#include <unistd.h>

#include "scene/edit/operation.h"
#include "scene/model/model.h"
#include "scene/page/picture.h"

enum { MAX_TIMES_OVERTAKEN = 2, POLL_US = 1000, BYTES_PER_WEIGHT = 4096 };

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
	FOR_EACH_RECORD(struct claim, claim, &transaction->claims) {
		shared_unref(claim->base);
		shared_unref(claim->latest);
	}
	lineage_finish(&transaction->lineage);
	struct target *targets = transaction->targets.items;
	for (size_t i = 0; i < transaction->targets.count; i++) {
		shared_unref(targets[i].base);
		shared_unref(targets[i].replaced);
	}
	array_finish(&transaction->changes);
	address_map_finish(&transaction->claims);
	array_finish(&transaction->targets);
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

void scene_transaction_set_owner(struct scene_transaction *transaction, uint64_t owner) {
	transaction->owner = owner;
}

static struct operation *append(
	struct scene_transaction *transaction, enum scene_method method, json_t *params) {
	struct operation *operation = array_push(&transaction->operations, sizeof(*operation));
	if (operation) {
		*operation = (struct operation){ .method = method, .params = params };
	}
	return operation;
}

bool scene_transaction_add(struct scene_transaction *transaction, enum scene_method method, json_t *params) {
	const struct operation *operation = append(transaction, method, params);
	if (operation && scene_transaction_is_quick(transaction)) {
		transaction->weight += operation_weigh(transaction->scene, operation);
	}
	return operation;
}

bool scene_transaction_add_packed(struct scene_transaction *transaction, json_t *params, size_t size) {
	transaction->weight += 1 + size / BYTES_PER_WEIGHT;
	return append(transaction, SCENE_NODE_UPDATE_PACKED, params);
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
	struct claim *claim = address_map_find(&transaction->claims, (void *)slot);
	if (claim) {
		return claim;
	}
	claim = address_map_add(&transaction->claims, (void *)slot, sizeof(*claim));
	if (!claim) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	pthread_mutex_lock(&transaction->scene->lock);
	claim->base = shared_ref(*slot);
	claim->latest = shared_ref(*slot);
	pthread_mutex_unlock(&transaction->scene->lock);
	return claim;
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

static bool prepare_once(struct scene_transaction *transaction, struct reader *reader) {
	forget_preparation(transaction);
	wait_for_turn(transaction, reader);
	lineage_begin(&transaction->lineage, transaction->scene);
	struct operation *operations = transaction->operations.items;
	bool ok = true;
	for (size_t i = 0; ok && i < transaction->operations.count; i++) {
		reader->error->operation = i;
		reader->element_count = reader->node_count = reader->view_count = 0;
		ok = reader_proceed(reader) && operation_prepare(reader, &operations[i]) && lineage_proceed(reader);
	}
	if (!ok) {
		// Work that is cut short fails in its own way; this puts the real cause in its place.
		(void)lineage_proceed(reader);
		reader_proceed(reader);
	}
	pictures_finish(reader);
	models_finish(reader);
	reader_finish(reader);
	return ok;
}

bool scene_transaction_prepare(struct scene_transaction *transaction, const struct scene_resolver *resolver,
	const atomic_bool *cancel, struct scene_error *error) {
	for (;; transaction->times_overtaken++) {
		struct reader reader = { .error = error,
			.cancel = cancel,
			.resolver = resolver,
			.transaction = transaction,
			.lineage = &transaction->lineage,
			.warnings = &transaction->warnings };
		bool ok = prepare_once(transaction, &reader);
		if (ok || !transaction->lineage.is_stale) {
			return ok;
		}
	}
}
