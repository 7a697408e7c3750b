#include "frame/page/instance.h"

#include <stdlib.h>

#include "frame/page/artwork.h"
#include "frame/page/placing.h"
#include "frame/page/wrapping.h"

enum { MAX_SIBLINGS = 8, TEXT_WEIGHT = 8 };

void instance_mark(struct instance *instance, unsigned marks) {
	const unsigned on_the_way = MARK_VISIT | MARK_MEASURE | MARK_SPILL | MARK_SWEEP | (marks & MARK_GROW);
	atomic_fetch_or_explicit(&instance->marks, marks | on_the_way, memory_order_relaxed);
	for (struct instance *above = instance->parent;
		 above && (instance_marks(above) & on_the_way) != on_the_way; above = above->parent) {
		atomic_fetch_or_explicit(&above->marks, on_the_way, memory_order_relaxed);
	}
}

void element_mark(const struct element *element, unsigned marks) {
	FOR_EACH_INSTANCE(instance, element) {
		instance_mark(instance, marks);
	}
}

void element_orphan_instances(struct element *element) {
	FOR_EACH_INSTANCE(instance, element) {
		instance->element = NULL;
	}
	element->instances = NULL;
}

static void init(struct instance *instance, enum role role, struct element *element) {
	instance->role = role;
	instance->element = element;
	instance->period = instance->artwork.period = PERIOD_ALWAYS;
	instance->still_until = INT64_MAX;
	instance_add_marks(
		instance, MARK_VISIT | MARK_MEASURE | MARK_SPILL | MARK_SWEEP | MARK_PLACE | MARK_GROW);
	if (!element) {
		return;
	}
	instance->twin_link = &element->instances;
	instance->next_twin = element->instances;
	if (instance->next_twin) {
		instance->next_twin->twin_link = &instance->next_twin;
	}
	element->instances = instance;
}

void instance_init_root(struct instance *root, struct element *element, const struct setting *from) {
	*root = (struct instance){ .from = from, .is_at_home = true, .is_under_view = true };
	init(root, ROLE_CHILD, element);
}

// The children of one element, on their way into bundles.
struct litter {
	struct instance *owner;
	struct element *next;
	const struct element *first_view;
	const struct brood *old; // whose instances are taken over, or NULL
};

static struct instance *find_old(const struct litter *litter, enum role role, const struct element *element) {
	if (litter->old && element) {
		FOR_EACH_INSTANCE(twin, element) {
			if (twin->from == &litter->old->setting && twin->role == role) {
				return twin;
			}
		}
	}
	return NULL;
}

// Leaves an empty one behind.
static void move(struct instance *to, struct instance *from) {
	memcpy(to, from, sizeof(*to));
	memset(from, 0, sizeof(*from));
	*to->twin_link = to;
	if (to->next_twin) {
		to->next_twin->twin_link = &to->next_twin;
	}
	FOR_EACH_CHILD(child, to) {
		child->parent = to;
	}
	instance_add_marks(to, MARK_VISIT);
}

static struct instance *adopt(
	struct instance *parent, const struct litter *litter, enum role role, struct element *element) {
	struct instance *child = &parent->brood->children[parent->brood->count++];
	struct instance *old = find_old(litter, role, element);
	if (old) {
		move(child, old);
	} else {
		init(child, role, element);
	}
	child->parent = parent;
	child->from = &litter->owner->brood->setting;
	child->is_under_view = litter->owner->is_under_view;
	if (litter->old && role == ROLE_BUNDLE) {
		// Or all its members would be placed again.
		child->is_shown = true;
		instance_clear_marks(child, MARK_PLACE);
	}
	return child;
}

static bool make_brood(struct instance *instance, size_t capacity) {
	instance->brood = calloc(1, sizeof(struct brood) + capacity * sizeof(struct instance));
	return instance->brood;
}

static size_t bundle_size(size_t count) {
	size_t size = 1;
	while (size * MAX_SIBLINGS < count) {
		size *= MAX_SIBLINGS;
	}
	return size;
}

static size_t count_bundles(size_t count) {
	return howmany(count, bundle_size(count));
}

static bool adopt_children(struct instance *parent, struct litter *litter, size_t count) {
	for (size_t most = bundle_size(count), size; (size = MIN(count, most)); count -= size) {
		if (size > 1) {
			struct instance *bundle = adopt(parent, litter, ROLE_BUNDLE, NULL);
			bundle->is_grown = true;
			if (!make_brood(bundle, count_bundles(size)) || !adopt_children(bundle, litter, size)) {
				return false;
			}
			continue;
		}
		struct instance *child = adopt(parent, litter, ROLE_CHILD, litter->next);
		child->is_at_home = litter->owner->is_at_home;
		if (child->is_at_home && litter->first_view) {
			child->is_under_view = litter->next->index <= litter->first_view->index;
		}
		litter->next = litter->next->next_sibling;
	}
	return true;
}

static bool make_children(
	struct instance *instance, const struct element *first_view, const struct brood *old) {
	struct element *element = instance->element;
	struct element *used = element->type == ELEMENT_USE ? element->used : NULL;
	struct drawing *drawing = element->type == ELEMENT_IMAGE ? element->image.picture->drawing : NULL;
	size_t count = 0;
	for (const struct element *child = element->first_child; child; child = child->next_sibling) {
		count++;
	}
	size_t capacity = (used || drawing) + count_bundles(count) + (element->mask != NULL);
	if (capacity == 0) {
		return true;
	}
	if (!make_brood(instance, capacity)) {
		return false;
	}
	if (old) {
		instance->brood->setting = old->setting;
		instance->brood->layout = old->layout;
	}
	struct litter litter = { instance, element->first_child, first_view, old };
	if (used) {
		adopt(instance, &litter, ROLE_CHILD, used);
	} else if (drawing) {
		instance->brood->drawing = shared_ref(drawing);
		adopt(instance, &litter, ROLE_DRAWING, drawing->root);
	}
	if (!adopt_children(instance, &litter, count)) {
		return false;
	}
	if (element->mask) {
		adopt(instance, &litter, ROLE_MASK, element->mask);
	}
	return true;
}

bool instance_grow(struct instance *instance, const struct element *first_view) {
	if (!(instance_marks(instance) & MARK_GROW)) {
		return true;
	}
	// What is hidden, like the definitions of a drawing, may never be needed.
	if (!instance->is_grown && instance->element->visible) {
		if (!make_children(instance, first_view, NULL)) {
			instance_prune(instance);
			return false;
		}
		instance->is_grown = true;
	}
	instance->weight = instance->element && instance->element->type == ELEMENT_TEXT ? TEXT_WEIGHT : 1;
	FOR_EACH_CHILD(child, instance) {
		if (!instance_grow(child, first_view)) {
			return false;
		}
		instance->weight += child->weight;
	}
	instance_clear_marks(instance, MARK_GROW);
	return true;
}

static void drop_brood(struct instance *instance, bool has_elements) {
	if (!instance->brood) {
		return;
	}
	FOR_EACH_CHILD(child, instance) {
		instance_finish(child, has_elements);
	}
	shared_unref(instance->brood->drawing);
	free(instance->brood);
	instance->brood = NULL;
}

void instance_regrow(
	struct instance *instance, const struct element *first_view, const struct scenery *scenery) {
	struct instance *leftovers = &(struct instance){ .brood = instance->brood };
	instance->brood = NULL;
	if (!make_children(instance, first_view, leftovers->brood)) {
		placing_erase(scenery, instance);
		instance_prune(instance);
	}
	FOR_EACH_CHILD(child, leftovers) {
		placing_erase(scenery, child);
	}
	drop_brood(leftovers, true);
	instance_mark(instance, MARK_GROW);
}

void instance_prune(struct instance *instance) {
	drop_brood(instance, true);
	instance->is_grown = false;
}

void instance_finish(struct instance *instance, bool has_elements) {
	drop_brood(instance, has_elements);
	artwork_finish(&instance->artwork);
	wrapping_destroy(instance->wrapping);
	if (has_elements && instance->element) {
		*instance->twin_link = instance->next_twin;
		if (instance->next_twin) {
			instance->next_twin->twin_link = instance->twin_link;
		}
	}
}
