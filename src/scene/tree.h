// The render tree of one layer: what a transaction builds and the frame then takes over.
//
// Once committed, a tree is written only by the frame's threads, so a commit never waits for a frame.
// Later transactions read only its shape, which never changes, and send their changes through the queue.
#pragma once

#include "base/array.h"
#include "raster/raster.h"
#include "scene/limits.h"
#include "scene/page/element.h"
#include "scene/world/spatial.h"

struct tree {
	float background[4];
	float size[2]; // that the page was designed for, or zeros
	struct drawing *page;
	// Elements that have animations. The frame may move one whose animations have all ended to the second
	// list; a change of it moves it back.
	LIST_HEAD(, element) animated, rested;
	// The finite animations of nodes that have an id. The frame takes off those whose end it has reported.
	LIST_HEAD(, animation) awaited;
	const char *layer; // its name
	// Elements that have changed since the frame took them off. What they held before may be freed already.
	LIST_HEAD(, element) touched;
	uint64_t serial; // from 1, and never the same for two trees of a scene, as their addresses may be
	struct element *views[SCENE_MAX_VIEWS]; // in document order; each has its place as its view.number
	size_t view_count;
	uint64_t epoch_ns; // when its clock read zero
	struct tree *fading; // that it replaced, until the frame has faded it out and sets this to NULL
	int64_t fade_ns; // when that ends, on its clock, like the next
	int64_t expires_ns; // from then on it is not shown; 0 is never, like INT64_MAX
	bool is_hidden;
	struct page *shown; // the frame's own; it starts as NULL
	uint64_t resource_clock; // counts the changes to resources
	bool have_views_changed; // since they were all touched
	bool is_restructured; // the views, their nodes' links or their meshes have changed since the frame looked
	bool is_framed; // whether the views' content is up to date
};

static inline int64_t tree_time(const struct tree *tree, uint64_t time_ns) {
	return (int64_t)(time_ns - tree->epoch_ns);
}

static inline bool tree_has_expired(const struct tree *tree, int64_t time_ns) {
	return tree->expires_ns > 0 && time_ns >= tree->expires_ns;
}

// Returns NULL once there are no more.
static inline struct element *tree_take_touched(struct tree *tree, unsigned *touches) {
	struct element *element = LIST_FIRST(&tree->touched);
	if (element) {
		LIST_REMOVE(element, touched_link);
		*touches = element->touches;
		element->touches = 0;
	}
	return element;
}

static inline void tree_unlist_animated(struct element *element) {
	if (element->is_animated) {
		LIST_REMOVE(element, animated_link);
		element->is_animated = false;
	}
}

// Tells the frame, whose function this is, that an element gains or loses a neighbour.
void element_break_bundles(const struct element *element);

// The trees of all layers, from the bottom up.
struct tree_stack {
	struct tree *trees[SCENE_MAX_LAYERS];
	size_t count;
	uint64_t revision;
};

struct scene;

// Applies what has been committed since the last call. It allocates nothing, so it cannot fail.
void scene_deliver(struct scene *scene, struct tree_stack *stack, uint64_t time_ns);
