#include "scene/edit/change.h"

#include "scene/edit/packed.h"
#include "scene/edit/relink.h"
#include "scene/reading/spelling.h"

void change_apply(struct change *change, uint64_t time_ns) {
	const int64_t tree_ns = tree_time(change->tree, time_ns);
	if (change->element) {
		element_change(change, tree_ns);
	} else if (change->node) {
		node_change(change, tree_ns);
	} else if (change->material) {
		material_change(change, tree_ns);
	} else if (change->resource) {
		resource_change(change);
	} else if (change->kind == CHANGE_PACKED) {
		packed_change(change, tree_ns);
	} else if (change->kind == CHANGE_SPELLING) {
		spelling_change(change);
	} else {
		relink_change(change, tree_ns);
	}
}

void change_finish(struct change *change) {
	if (change->kind == CHANGE_ANIMATION) {
		animations_free(change->animation);
	} else if (change->kind == CHANGE_SPELLING) {
		spellings_free(change->spelling);
	} else if (change->kind == CHANGE_PACKED ||
		(change->property && (change->property->flags & PROPERTY_SHARED))) {
		shared_unref(change->value.shared);
	}
}

void tree_settle(struct tree *tree) {
	for (size_t i = 0; tree->have_views_changed && i < tree->view_count; i++) {
		element_touch(tree, tree->views[i], 0);
	}
	tree->have_views_changed = false;
}
