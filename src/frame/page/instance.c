#include "frame/page/instance.h"

#include <stdlib.h>

#include "frame/page/artwork.h"
#include "frame/page/brood.h"
#include "frame/page/wrapping.h"

enum { TEXT_WEIGHT = 8 };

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

void instance_init(struct instance *instance, enum role role, struct element *element) {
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
	instance_init(root, ROLE_CHILD, element);
}

void instance_move(struct instance *to, struct instance *from) {
	memcpy(to, from, sizeof(*to));
	memset(from, 0, sizeof(*from));
	if (to->element) {
		*to->twin_link = to;
		if (to->next_twin) {
			to->next_twin->twin_link = &to->next_twin;
		}
	}
	FOR_EACH_CHILD(child, to) {
		child->parent = to;
	}
}

bool instance_grow(struct instance *instance, const struct element *first_view) {
	if (!(instance_marks(instance) & MARK_GROW)) {
		return true;
	}
	// What is hidden, like the definitions of a drawing, may never be needed.
	if (!instance->is_grown && instance->element->visible) {
		if (!brood_arrange(instance, first_view, NULL)) {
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
