#include "frame/hit.h"

#include "frame/hit_shape.h"
#include "frame/hit_world.h"

enum { FINEST_SEARCH = 81 }; // points a side

struct probe {
	struct page *page;
	struct point at;
	struct hit hit;
};

static bool is_label(const struct element *element) {
	return element->type == ELEMENT_TEXT && !element->id && !element->interaction.pressed &&
		!element->first_child;
}

static bool takes_whole_box(struct spot spot) {
	const struct element *element = spot.instance->element;
	return element->interaction.pointer_events == POINTER_EVENTS_BOX || element->type == ELEMENT_TEXT ||
		element->handling.scroll != SCROLL_NONE || spot_orbiter(spot).page;
}

static bool probe_itself(struct probe *probe, struct instance *instance) {
	const struct element *element = instance->element;
	const struct spot spot = { probe->page, instance, 0 };
	if (element->type == ELEMENT_VIEW && hit_world(spot, probe->at, &probe->hit)) {
		return true;
	}
	const bool has_shape =
		element->type != ELEMENT_VIEW && element->type != ELEMENT_TEXT && !element_is_container(element);
	probe->hit.spot = spot;
	return (takes_whole_box(spot) && hit_box(instance, probe->at)) ||
		(has_shape && hit_shape(&probe->page->scenery, instance, probe->at));
}

// NOLINTBEGIN(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds them.

static bool probe_instance(struct probe *probe, struct instance *instance);

static bool probe_children(struct probe *probe, struct instance *parent, bool wants_labels) {
	for (size_t i = parent->brood ? parent->brood->count : 0; i-- > 0;) {
		struct instance *child = &parent->brood->children[i];
		if (child->role == ROLE_BUNDLE ? probe_children(probe, child, wants_labels)
									   : child->role != ROLE_MASK &&
					is_label(child->element) == wants_labels && probe_instance(probe, child)) {
			return true;
		}
	}
	return false;
}

static bool shows_through_mask(struct probe probe, struct instance *instance) {
	FOR_EACH_CHILD(child, instance) {
		if (child->role == ROLE_MASK) {
			return probe_instance(&probe, child);
		}
	}
	return true;
}

static bool probe_instance(struct probe *probe, struct instance *instance) {
	return instance->is_shown && instance->element->interaction.pointer_events != POINTER_EVENTS_NONE &&
		hit_area(instance->from->space.clip, probe->at) && hit_clip(instance, probe->at) &&
		(probe_children(probe, instance, false) || probe_children(probe, instance, true) ||
			probe_itself(probe, instance)) &&
		shows_through_mask(*probe, instance);
}

// NOLINTEND(misc-no-recursion)

struct hit hit_find(struct painting *painting, const char *layer, struct point at) {
	for (size_t i = painting ? painting->count : 0; i-- > 0;) {
		const struct spot root = spot_root(painting, i);
		if (!root.page || (layer && strcmp(root.page->tree->layer, layer) != 0)) {
			continue;
		}
		struct probe probe = { .page = root.page, .at = at };
		if (probe_instance(&probe, root.instance)) {
			return probe.hit;
		}
		if (root.page->background[3] > 0) {
			return (struct hit){ .spot = root };
		}
	}
	return (struct hit){ 0 };
}

static struct bounds search_bounds(struct spot node) {
	const struct instance *instance = node.instance;
	const struct area drawn = instance->area;
	const struct area clip = instance->from->space.clip;
	struct bounds bounds = area_is_empty(drawn)
		? matrix_apply_bounds(hit_matrix(instance), instance->box)
		: (struct bounds){ drawn.left, drawn.top, drawn.right, drawn.bottom };
	if (node.place) {
		bounds = bounds_intersect(bounds, hit_world_bounds(node));
	}
	return bounds_intersect(bounds, (struct bounds){ clip.left, clip.top, clip.right, clip.bottom });
}

// Tries a grid of points, ring by ring from its middle.
static bool search_grid(
	struct painting *painting, struct spot node, struct bounds bounds, int side, struct point *at) {
	for (int ring = 0; ring <= side / 2; ring++) {
		for (int row = -ring; row <= ring; row++) {
			for (int column = -ring; column <= ring; column += abs(row) == ring ? 1 : 2 * ring) {
				at->x = bounds.left + (bounds.right - bounds.left) * (0.5F + (float)column / (float)side);
				at->y = bounds.top + (bounds.bottom - bounds.top) * (0.5F + (float)row / (float)side);
				if (spot_is_within(hit_find(painting, NULL, *at).spot, node)) {
					return true;
				}
			}
		}
	}
	return false;
}

bool hit_locate(struct painting *painting, struct spot node, struct point *at) {
	const struct bounds bounds = search_bounds(node);
	for (int side = 9; side <= FINEST_SEARCH && !bounds_is_empty(bounds); side *= 9) {
		if (search_grid(painting, node, bounds, side, at)) {
			return true;
		}
	}
	return false;
}
