// The insides of a scene and of its transactions.
//
// Transactions are optimistic. Preparing one notes each layer, slot and entry that it builds on, and
// committing checks that those still hold the same, then swaps the new ones in. The transaction is left
// holding the old ones, which keeps them alive until the frame has stopped using them.
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "scene/edit/edit.h"
#include "scene/edit/lineage.h"
#include "scene/edit/target.h"
#include "scene/scene.h"

enum { MAX_QUICK_WEIGHT = 256 };

struct operation {
	enum scene_method method;
	json_t *params;
	struct operation_settings {
		struct layer_settings layer; // first, as its table expects
		double crossfade;
	} settings;
	struct layer *built; // by a scene.set; it builds on nothing, so it is kept when preparing again
};

// A slot of a layer that a transaction replaces. It holds references to both.
struct claim {
	void **slot;
	void *base, *latest;
};

struct scene_transaction {
	STAILQ_ENTRY(scene_transaction) link;
	struct scene *scene;
	uint64_t owner;
	struct array operations;
	size_t weight; // roughly, the number of nodes and materials that it names
	struct array targets, changes;
	struct address_map claims;
	struct lineage lineage;
	json_t *warnings;
	unsigned times_overtaken;
};

STAILQ_HEAD(transaction_queue, scene_transaction);

struct scene {
	// One that keeps being overtaken, or NULL. Other slow ones wait for it before they prepare.
	struct scene_transaction *_Atomic favoured;
	uint64_t serials; // the frame's own: of the trees that it has been given
	pthread_mutex_t
		lock; // held only for moments; guards what follows, and the slots and entries of the layers
	struct rack rack;
	uint64_t revision;
	uint64_t reshapings; // commits that have changed any entry
	struct era *era;
	struct transaction_queue committed; // for the frame
	// For the sweeper, which frees what is big.
	struct transaction_queue garbage;
	struct layer_queue discarded;
	pthread_cond_t has_garbage;
	pthread_t sweeper;
	bool is_stopping;
};

// The params that every method has.
extern const struct property_table request_table;

// Has the sweeper drop a reference. Takes NULL.
void scene_discard_layer(struct scene *scene, struct layer *layer);

size_t operation_weigh(struct scene *scene, const struct operation *operation);

// Ends its time as the favoured one, if it is that.
void transaction_give_way(struct scene_transaction *transaction);
// Frees it on the calling thread.
void transaction_free(struct scene_transaction *transaction);

// Takes over the change, even when it fails.
bool transaction_add_change(
	struct reader *reader, struct change *change, struct scene_transaction *transaction);
// To replace the slot's content, replace `latest`.
struct claim *transaction_claim(struct scene_transaction *transaction, struct reader *reader, void **slot);
