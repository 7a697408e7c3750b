// Hands what has been committed to the trees, on the frame's thread.
#include <math.h>
#include <string.h>

#include "scene/edit/change.h"
#include "scene/edit/transaction.h"

enum { MAX_FADING = 2 };

// The caller holds the lock.
static void take_stack(struct rack *rack, struct tree_stack *stack) {
	stack->count = rack->count;
	for (size_t i = 0; i < rack->count; i++) {
		const struct berth *berth = &rack->items[i];
		stack->trees[i] = &berth->layer->tree;
		stack->trees[i]->is_hidden = !berth->settings.is_visible;
		memcpy(berth->layer->output, berth->settings.output, LAYER_OUTPUT_SIZE);
		berth->layer->lifetime_ns = (int64_t)ceil(berth->settings.expires * 1e9);
	}
	rack->is_changed = false;
}

// Lets go of the replaced trees that have faded out, or that too many others have replaced since.
static void trim_fades(struct scene *scene, struct layer *layer) {
	for (int kept = 0; layer->tree.fading && kept < MAX_FADING; kept++) {
		layer = layer->faded;
	}
	layer->tree.fading = NULL;
	scene_discard_layer(scene, layer->faded);
	layer->faded = NULL;
}

static void start_tree(struct scene *scene, const struct target *target, uint64_t time_ns) {
	struct tree *tree = &target->latest->tree;
	tree->epoch_ns = time_ns;
	tree->serial = ++scene->serials;
	tree->layer = target->latest->name;
	if (target->crossfade > 0) {
		target->latest->faded = shared_ref(target->replaced);
		tree->fading = target->replaced ? &target->replaced->tree : NULL;
		tree->fade_ns = llround(target->crossfade * 1e9);
	}
}

static void deliver(struct scene_transaction *transaction, uint64_t time_ns) {
	const struct target *targets = transaction->targets.items;
	const struct target *end = targets + transaction->targets.count;
	for (const struct target *target = targets; target < end; target++) {
		if (target->latest && target->latest != target->base) {
			start_tree(transaction->scene, target, time_ns);
		}
	}
	struct change *changes = transaction->changes.items;
	for (size_t i = 0; i < transaction->changes.count; i++) {
		change_apply(&changes[i], time_ns);
	}
	for (const struct target *target = targets; target < end; target++) {
		struct layer *layer = target->latest;
		if (layer) {
			layer->tree.expires_ns =
				layer->lifetime_ns > 0 ? tree_time(&layer->tree, time_ns) + layer->lifetime_ns : INT64_MAX;
		}
		if (target->base && target->base != layer) {
			tree_settle(&target->base->tree);
		}
	}
}

void scene_deliver(struct scene *scene, struct tree_stack *stack, uint64_t time_ns) {
	struct transaction_queue queue = STAILQ_HEAD_INITIALIZER(queue);
	struct layer_queue removed = STAILQ_HEAD_INITIALIZER(removed);
	pthread_mutex_lock(&scene->lock);
	STAILQ_CONCAT(&queue, &scene->committed);
	STAILQ_CONCAT(&removed, &scene->rack.removed);
	if (scene->rack.is_changed) {
		take_stack(&scene->rack, stack);
	}
	stack->revision = scene->revision;
	pthread_mutex_unlock(&scene->lock);
	for (struct scene_transaction *transaction = STAILQ_FIRST(&queue), *next; transaction;
		 transaction = next) {
		next = STAILQ_NEXT(transaction, link);
		deliver(transaction, time_ns);
		scene_transaction_destroy(transaction);
	}
	for (struct layer *layer = STAILQ_FIRST(&removed), *next; layer; layer = next) {
		next = STAILQ_NEXT(layer, link);
		scene_discard_layer(scene, layer);
	}
	for (size_t i = 0; i < stack->count; i++) {
		tree_settle(stack->trees[i]);
		trim_fades(scene, layer_of(stack->trees[i]));
	}
}
