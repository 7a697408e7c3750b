// The 3D nodes of a tree laid out flat, with every `use` expanded. It is made again when their links change.
#pragma once

#include "scene/resource/material.h"
#include "scene/tree.h"

// A node in one of the places where it is shown.
struct placement {
	struct node *node;
	const struct raster_mesh *mesh; // of its own draw, or NULL
	const struct raster_material *material;
	uint32_t parent; // a view's root is its own
	uint32_t end; // its descendants are the placements between it and this
	uint32_t draw; // has its matrix and opacity; those up to the next placement's are its too
	uint8_t view, depth;
	bool casts_no_shadow;
	bool is_watched; // it matters while hidden: it is a camera or is looked at, or has such a one below it
	bool is_visible; // with all above it in its view, when last posed
};

// The draws of a mesh that has instances or edges. They follow its own, coat by coat.
struct crowd {
	uint32_t placement;
	uint32_t size; // of each coat
	uint32_t coat_count;
	struct coat {
		const struct raster_mesh *mesh;
		const struct raster_material *material;
	} coats[2];
	struct raster_draw posed; // the placement's own draw when they were last filled in, or zeros
	bool is_posed, is_shown;
};

struct run {
	uint32_t first, end;
};

struct roster_view {
	uint32_t root;
	uint32_t camera; // the first, or 0
	struct run draws, lights, materials;
	uint64_t meshes_changed; // the latest, on the tree's resource_clock
	bool borrows, lends; // nodes, from or to other views
};

// Zeroed is empty.
struct roster {
	uint64_t serial; // never the same for two, in any tree
	struct array placements; // in document order
	struct array views; // of struct roster_view, by their numbers
	// Lists of placements. Level n is order[level_starts[n]] up to order[level_starts[n + 1]].
	struct array order, lights, lookers;
	uint32_t level_starts[SCENE_MAX_DEPTH + 1];
	size_t level_count;
	struct array crowds;
	struct array repeated; // of pointers to the nodes that a `use` shows
	struct array materials; // of pointers, view by view
	struct material *default_material;
	size_t draw_count;
};

// Returns false when out of memory.
bool roster_make(struct roster *roster, const struct tree *tree);
void roster_finish(struct roster *roster);

static inline struct placement *roster_placement(const struct roster *roster, size_t index) {
	return (struct placement *)roster->placements.items + index;
}

static inline struct roster_view *roster_view(const struct roster *roster, size_t number) {
	return (struct roster_view *)roster->views.items + number;
}

static inline uint32_t roster_listed(const struct array *list, size_t index) {
	return ((const uint32_t *)list->items)[index];
}

// Where a node is, other than through a `use`. Returns NULL for none, or for one that has been removed.
static inline struct placement *roster_home(const struct roster *roster, const struct node *node) {
	return node && node->roster_serial == roster->serial ? roster_placement(roster, node->home) : NULL;
}

// The placement that a draw belongs to.
struct placement *roster_owner(const struct roster *roster, uint32_t draw);
// The number of the instance that one of a placement's draws shows, or -1 if it has none.
int64_t placement_instance(const struct placement *placement, uint32_t draw);
