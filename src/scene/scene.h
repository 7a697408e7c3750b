// The layers that are on display, and the transactions that change them.
//
// A transaction is prepared on any thread, then committed on the main one. What is committed waits in a
// queue until frame_update() takes it.
#pragma once

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "scene/error.h"
#include "scene/limits.h"
#include "scene/resolver.h"

// Returns NULL with errno set.
struct scene *scene_create(void);
// Its frame and its open transactions go first.
void scene_destroy(struct scene *scene);

// The number of transactions committed so far. Compare it with what frame_update() returns.
uint64_t scene_revision(struct scene *scene);

struct scene_totals {
	size_t layers, nodes;
};

struct scene_totals scene_totals(struct scene *scene);

// docs/scene.md has their params. Each may also have "layer", and "wait", which is left to the caller.
enum scene_method {
	SCENE_SET,
	SCENE_NODE_UPDATE,
	SCENE_RESOURCE_UPDATE,
	SCENE_NODE_ADD,
	SCENE_NODE_REMOVE,
	SCENE_NODE_MOVE,
	SCENE_NODE_SET_CHILDREN,
	SCENE_NODE_BIND,
	SCENE_NODE_UPDATE_PACKED,
	SCENE_RESOURCE_SET,
	SCENE_RESOURCE_DROP,
	SCENE_LAYER_SET,
	SCENE_LAYER_REMOVE,
};

// One thread at a time may use a transaction. Returns NULL when out of memory.
struct scene_transaction *scene_transaction_create(struct scene *scene);
// For one that was not committed. Always quick: anything big is freed on another thread.
void scene_transaction_destroy(struct scene_transaction *transaction);

// Appends an operation, which will see the earlier ones. `params` (NULL if there are none) is borrowed until
// the transaction is committed or destroyed; parse it with JSON_REJECT_DUPLICATES. False when out of memory.
bool scene_transaction_add(struct scene_transaction *transaction, enum scene_method method, json_t *params);

// Appends a node.update_packed whose `src` is known to be `size` bytes that are at hand, which may be quick.
bool scene_transaction_add_packed(struct scene_transaction *transaction, json_t *params, size_t size);

// Says whose the layers are that it makes "transient": any number but 0 that is the connection's alone.
void scene_transaction_set_owner(struct scene_transaction *transaction, uint64_t owner);
// Removes the owner's transient layers, as one commit that cannot fail. Returns whether there were any.
bool scene_remove_owned(struct scene *scene, uint64_t owner);

// Whether it is so little work, with no file to read, that the main thread may prepare it.
bool scene_transaction_is_quick(const struct scene_transaction *transaction);

// Checks everything and does the slow work, changing nothing. Others may commit meanwhile, but once it has
// been overtaken twice, other slow ones wait here until it is committed or destroyed.
// `cancel` is optional, and so is `resolver` if there is no `src`.
bool scene_transaction_prepare(struct scene_transaction *transaction, const struct scene_resolver *resolver,
	const atomic_bool *cancel, struct scene_error *error);

// What the files of a prepared transaction have that is not drawn, as an array of strings such as
// `children[0].src: "plant.svg": not drawn: filters`; or NULL. Take a reference to keep it past the commit.
json_t *scene_transaction_warnings(const struct scene_transaction *transaction);

enum scene_commit {
	SCENE_COMMITTED, // the scene has taken the transaction: do not use or destroy it
	SCENE_OVERTAKEN, // another commit replaced something that it builds on: prepare it again
};

// Quick, and whole or not at all. It is never overtaken if nothing was committed since prepare began.
enum scene_commit scene_transaction_commit(struct scene_transaction *transaction);

// Prepares and commits one scene.set of the layer "main", on the calling thread.
bool scene_set(
	struct scene *scene, json_t *document, const struct scene_resolver *resolver, struct scene_error *error);
// The same, with its other params in `settings` (optional). If it succeeds, *warnings is a new reference to
// its scene_transaction_warnings(), or NULL.
bool scene_set_with_warnings(struct scene *scene, json_t *document, json_t *settings,
	const struct scene_resolver *resolver, json_t **warnings, struct scene_error *error);
