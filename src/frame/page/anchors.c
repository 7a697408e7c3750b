#include "frame/page/anchors.h"

#include "frame/page/layout.h"
#include "frame/world/world.h"
#include "scene/edit/entry.h"

// A view is projected onto a rectangle of whole pixels, which at this size has the shape of any box.
enum { FINE_PIXELS = 1 << 16 };

// The view that is the anchor, or has it inside.
static const struct element *find_view(const struct scenery *scenery, const struct entry *anchor) {
	if (anchor->kind == ENTRY_ELEMENT) {
		return anchor->element;
	}
	const struct placement *placement = roster_home(&scenery->worlds->roster, anchor->node);
	return placement ? scenery->worlds->tree->views[placement->view] : NULL;
}

static const struct instance *find_shown(const struct element *view, const struct instance *root) {
	FOR_EACH_INSTANCE(instance, view) {
		const struct instance *top = instance;
		while (top->parent) {
			top = top->parent;
		}
		if (top == root && instance->is_at_home && instance->is_shown) {
			return instance;
		}
	}
	return NULL;
}

// Returns false if the point does not show.
static bool find_pin(const struct scenery *scenery, const struct instance *root,
	const struct element *element, struct point *pin) {
	const struct element *view = find_view(scenery, element->anchor);
	const struct instance *shown = view ? find_shown(view, root) : NULL;
	if (!shown || !(shown->box.right > 0 && shown->box.bottom > 0)) {
		return false;
	}
	const double unit = (double)MAX(shown->box.right, shown->box.bottom) / FINE_PIXELS;
	const struct area area = area_around(matrix_apply_bounds(matrix_scaling(1 / unit, 1 / unit), shown->box));
	struct point at;
	if (!world_project(scenery->worlds, view, area_rect(area), element, &at) ||
		!(at.x >= 0 && at.y >= 0 && at.x <= (float)area.right && at.y <= (float)area.bottom)) {
		return false;
	}
	*pin = matrix_apply(matrix_multiply(layout_matrix(shown, shown->box), matrix_scaling(unit, unit)), at);
	return true;
}

// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static bool follow(const struct scenery *scenery, const struct instance *root, struct instance *instance) {
	bool moves = false;
	if (instance->element && instance->element->anchor) {
		struct point pin = { 0 };
		const bool is_pinned = find_pin(scenery, root, instance->element, &pin);
		moves = is_pinned != instance->is_pinned || !same_bytes(&pin, &instance->pin, sizeof(pin));
		instance->is_pinned = is_pinned;
		instance->pin = pin;
	}
	if (moves) {
		instance_mark(instance, MARK_PLACE);
	}
	FOR_EACH_CHILD(child, instance) {
		moves |= child->has_anchor && follow(scenery, root, child);
	}
	return moves;
}

bool anchors_follow(const struct scenery *scenery, struct instance *root) {
	return root->has_anchor && follow(scenery, root, root);
}
