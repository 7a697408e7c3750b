// The insides of a scene and of its transactions.
//
// Transactions are optimistic. Preparing one notes each layer and slot that it builds on, and committing
// checks that those still hold the same, then swaps the new ones in. The transaction is left holding the
// old ones, which keeps them alive until the frame has stopped using them.
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "scene/edit.h"
#include "scene/scene.h"

enum { MAX_QUICK_WEIGHT = 256 };

struct operation {
	enum scene_method method;
	json_t *params;
	struct layer *built; // by a scene.set; it builds on nothing, so it is kept when preparing again
};

// A layer that a transaction uses.
struct target {
	const char *name;
	struct layer *base; // the committed one, if the transaction builds on it
	struct layer *latest; // borrowed, from base or from an operation
	struct layer *replaced; // once committed
	size_t position; // in the stack, once committed
};

// A slot of a layer that a transaction replaces. It holds references to both.
struct claim {
	void **slot;
	void *base, *latest;
};

struct scene_transaction {
	STAILQ_ENTRY(scene_transaction) link;
	struct scene *scene;
	struct array operations;
	size_t weight; // roughly, the number of nodes and materials that it names
	struct array targets, claims, changes;
	json_t *claimed; // indices into claims, by the slot's address
	json_t *warnings;
	unsigned times_overtaken;
};

STAILQ_HEAD(transaction_queue, scene_transaction);

struct scene {
	// One that keeps being overtaken, or NULL. Other slow ones wait for it before they prepare.
	struct scene_transaction *_Atomic favoured;
	pthread_mutex_t lock; // held only for moments; guards what follows, and the slots of the layers
	struct {
		char name[SCENE_MAX_NAME_LENGTH + 1];
		struct layer *layer;
	} layers[SCENE_MAX_LAYERS];
	size_t layer_count;
	uint64_t revision;
	struct transaction_queue committed; // for the frame
	struct transaction_queue garbage; // for the sweeper, which frees what is big
	pthread_cond_t has_garbage;
	pthread_t sweeper;
	bool is_stopping;
};

// Returns layer_count if there is none of that name. The caller holds the lock.
size_t scene_find_layer(const struct scene *scene, const char *name);

size_t operation_weigh(struct scene *scene, const struct operation *operation);

// Ends its time as the favoured one, if it is that.
void transaction_give_way(struct scene_transaction *transaction);
// Frees it on the calling thread.
void transaction_free(struct scene_transaction *transaction);

// Takes over the change, even when it fails.
bool transaction_add_change(
	struct reader *reader, struct change *change, struct scene_transaction *transaction);
// The claim is valid until the next one. To replace the slot's content, replace `latest`.
struct claim *transaction_claim(struct scene_transaction *transaction, struct reader *reader, void **slot);

bool update_nodes(const struct edit *edit, const json_t *params);
bool update_resources(const struct edit *edit, const json_t *params);
