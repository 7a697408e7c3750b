#include "frame/hit/hit.h"

#include "frame/hit/hit_shape.h"
#include "frame/hit/hit_world.h"

enum {
	COARSE_SEARCH = 9, // points a side
	FINE_SEARCH = 81,
	MAX_TRIALS = 256, // of points that are on a node, and may be covered
};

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
		element->handling.scroll != SCROLL_NONE || element->handling.pan || spot_orbiter(spot).page;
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
		if (root.page->background[3] > 0 && hit_area(root.page->region, at)) {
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

struct search {
	struct painting *painting;
	struct spot node;
	struct bounds bounds;
	int trials;
	struct point at;
};

// The node is tried by itself first, which is far less work than the whole scene.
static bool reaches_node(struct search *search, float across, float down) {
	const struct bounds *box = &search->bounds;
	search->at = (struct point){ box->left + (box->right - box->left) * across,
		box->top + (box->bottom - box->top) * down };
	struct probe probe = { .page = search->node.page, .at = search->at };
	if (search->trials == MAX_TRIALS || !probe_instance(&probe, search->node.instance) ||
		!spot_is_within(probe.hit.spot, search->node)) {
		return false;
	}
	search->trials++;
	return spot_is_within(hit_find(search->painting, NULL, search->at).spot, search->node);
}

// Goes ring by ring from the middle.
static bool search_grid(struct search *search, int side) {
	for (int ring = 0; ring <= side / 2; ring++) {
		for (int row = -ring; row <= ring; row++) {
			for (int column = -ring; column <= ring; column += abs(row) == ring ? 1 : 2 * ring) {
				if (reaches_node(
						search, 0.5F + (float)column / (float)side, 0.5F + (float)row / (float)side)) {
					return true;
				}
			}
		}
	}
	return false;
}

bool hit_locate(struct painting *painting, struct spot node, struct point *at) {
	struct search search = { painting, node, .bounds = search_bounds(node) };
	bool is_found = !bounds_is_empty(search.bounds) &&
		(search_grid(&search, COARSE_SEARCH) || search_grid(&search, FINE_SEARCH));
	*at = search.at;
	return is_found;
}
