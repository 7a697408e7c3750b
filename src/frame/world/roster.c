#include "frame/world/roster.h"

#include <string.h>

#include "scene/resource/mesh.h"
#include "scene/resource/resources.h"
#include "scene/world/instances.h"

_Static_assert(
	SCENE_MAX_DEPTH - 1 <= UINT8_MAX && SCENE_MAX_VIEWS - 1 <= UINT8_MAX, "each is kept in a byte");

// What comes down the tree to a node.
struct descent {
	struct material *material;
	uint32_t parent;
	uint16_t depth;
	uint8_t view;
	bool is_at_home;
};

static bool list(struct array *list, uint32_t placement) {
	uint32_t *added = array_push(list, sizeof(*added));
	if (added) {
		*added = placement;
	}
	return added;
}

static bool list_pointer(struct array *list, void *pointer) {
	void **added = (void **)array_push(list, sizeof(*added));
	if (added) {
		*added = pointer;
	}
	return added;
}

static bool list_material(struct roster *roster, struct material *material, uint8_t view) {
	uint64_t stamp = roster->serial * SCENE_MAX_VIEWS + view;
	for (; material && material->stamp != stamp; material = material->back) {
		material->stamp = stamp;
		if (!list_pointer(&roster->materials, material)) {
			return false;
		}
	}
	return true;
}

static void watch(const struct roster *roster, struct placement *placement) {
	for (; !placement->is_watched; placement = roster_placement(roster, placement->parent)) {
		placement->is_watched = true;
	}
}

static void borrow(const struct roster *roster, size_t borrower, size_t lender) {
	if (borrower != lender) {
		roster_view(roster, borrower)->borrows = roster_view(roster, lender)->lends = true;
	}
}

static bool add_coat(
	struct mesh *mesh, enum form_kind kind, const struct raster_material *material, struct crowd *crowd) {
	const struct mesh_form *form = mesh_form(mesh, kind);
	if (form) {
		crowd->coats[crowd->coat_count++] = (struct coat){ form->raster, material };
	}
	return form;
}

static bool choose_coats(struct mesh *mesh, const struct material *material, struct crowd *crowd) {
	const enum form_kind kind = mesh_form_for(mesh, material);
	if (kind != FORM_EDGES) {
		return add_coat(mesh, kind, &material->raster, crowd);
	}
	return (material->polygon_mode == POLYGON_LINE || add_coat(mesh, FORM_WHOLE, &material->faces, crowd)) &&
		add_coat(mesh, FORM_EDGES, &material->edges, crowd);
}

static bool dress(struct roster *roster, struct placement *placement, struct material *inherited) {
	const struct node *node = placement->node;
	struct material *fallback = node->default_material ? node->default_material : roster->default_material;
	struct material *material = inherited ? inherited : fallback;
	struct crowd crowd = { .placement = placement - roster_placement(roster, 0),
		.size = node->instances ? node->instances->count : 1 };
	if (!list_material(roster, material, placement->view) ||
		!choose_coats(node->mesh->mesh, material, &crowd)) {
		return false;
	}
	struct roster_view *view = roster_view(roster, placement->view);
	view->meshes_changed = MAX(view->meshes_changed, node->mesh->changed);
	placement->casts_no_shadow = !material->casts_shadows;
	if (!node->instances && crowd.coat_count == 1) {
		placement->mesh = crowd.coats[0].mesh;
		placement->material = crowd.coats[0].material;
		return true;
	}
	roster->draw_count += (size_t)crowd.size * crowd.coat_count;
	struct crowd *added = array_push(&roster->crowds, sizeof(*added));
	if (added) {
		*added = crowd;
	}
	return added;
}

static bool enlist(struct roster *roster, uint32_t index, const struct descent *descent) {
	struct placement *placement = roster_placement(roster, index);
	struct node *node = placement->node;
	struct roster_view *view = roster_view(roster, descent->view);
	if (descent->is_at_home) {
		node->roster_serial = roster->serial;
		node->home = index;
	}
	if (node->is_elaborate && node->aim.target && !list(&roster->lookers, index)) {
		return false;
	}
	switch (node->type) {
	case NODE_MESH:
		return dress(roster, placement, descent->material);
	case NODE_LIGHT:
		return list(&roster->lights, index);
	case NODE_CAMERA:
		view->camera = view->camera || !descent->is_at_home ? view->camera : index;
		watch(roster, placement);
		return true;
	default:
		return true;
	}
}

// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_DEPTH bounds it.
static bool add(struct roster *roster, struct node *node, struct descent descent) {
	uint32_t index = roster->placements.count;
	if (descent.depth == SCENE_MAX_DEPTH || index == SCENE_MAX_NODES + SCENE_MAX_VIEWS) {
		return true;
	}
	struct placement *placement = array_push(&roster->placements, sizeof(*placement));
	if (!placement) {
		return false;
	}
	*placement = (struct placement){ .node = node,
		.material = &roster->default_material->raster,
		.parent = descent.parent,
		.draw = roster->draw_count++,
		.view = descent.view,
		.depth = descent.depth,
		.is_visible = true };
	roster->level_starts[descent.depth + 1]++;
	node->is_repeated = false;
	descent.material = node->material ? node->material : descent.material;
	if (!enlist(roster, index, &descent)) {
		return false;
	}
	descent.parent = index;
	descent.depth++;
	if (node->type == NODE_USE) {
		struct descent away = descent;
		away.is_at_home = false;
		if (!add(roster, node->used, away)) {
			return false;
		}
	}
	for (struct node *child = node->first_child; child; child = child->next_sibling) {
		if (!add(roster, child, descent)) {
			return false;
		}
	}
	roster_placement(roster, index)->end = roster->placements.count;
	return true;
}

static bool add_view(struct roster *roster, struct node *root, uint8_t number) {
	struct roster_view *view = roster_view(roster, number);
	*view = (struct roster_view){ .root = roster->placements.count,
		.draws.first = roster->draw_count + 1,
		.lights.first = roster->lights.count,
		.materials.first = roster->materials.count };
	if (!add(roster, root, (struct descent){ .parent = view->root, .view = number, .is_at_home = true })) {
		return false;
	}
	view->draws.end = roster->draw_count;
	view->lights.end = roster->lights.count;
	view->materials.end = roster->materials.count;
	return true;
}

// Comes once every node has its home.
static bool follow_links(struct roster *roster) {
	for (size_t i = 0; i < roster->lookers.count; i++) {
		const struct placement *looker = roster_placement(roster, roster_listed(&roster->lookers, i));
		struct placement *target = roster_home(roster, looker->node->aim.target);
		if (target) {
			watch(roster, target);
			borrow(roster, looker->view, target->view);
		}
	}
	for (size_t i = 0; i < roster->placements.count; i++) {
		const struct placement *placement = roster_placement(roster, i);
		struct node *node = placement->node;
		const struct placement *home = roster_home(roster, node);
		if (home == placement) {
			continue;
		}
		borrow(roster, placement->view, home ? home->view : placement->view);
		if (!node->is_repeated && !list_pointer(&roster->repeated, node)) {
			return false;
		}
		node->is_repeated = true;
	}
	return true;
}

static bool sort_into_levels(struct roster *roster) {
	if (!array_reserve(&roster->order, roster->placements.count, sizeof(uint32_t))) {
		return false;
	}
	uint32_t next[SCENE_MAX_DEPTH];
	for (size_t level = 0; level < SCENE_MAX_DEPTH && roster->level_starts[level + 1] > 0; level++) {
		next[level] = roster->level_starts[level];
		roster->level_starts[level + 1] += roster->level_starts[level];
		roster->level_count++;
	}
	for (size_t i = 0; i < roster->placements.count; i++) {
		((uint32_t *)roster->order.items)[next[roster_placement(roster, i)->depth]++] = i;
	}
	return true;
}

bool roster_make(struct roster *roster, const struct tree *tree) {
	static _Atomic uint64_t last_serial;
	roster->serial = ++last_serial;
	roster->placements.count = roster->lights.count = roster->lookers.count = 0;
	roster->crowds.count = roster->repeated.count = roster->materials.count = 0;
	roster->draw_count = roster->level_count = 0;
	memset(roster->level_starts, 0, sizeof(roster->level_starts));
	if ((!roster->default_material && !(roster->default_material = material_create())) ||
		!array_reserve(&roster->views, tree->view_count, sizeof(struct roster_view))) {
		return false;
	}
	roster->views.count = tree->view_count;
	for (size_t i = 0; i < tree->view_count; i++) {
		if (!add_view(roster, tree->views[i]->view.root, i)) {
			return false;
		}
	}
	return follow_links(roster) && sort_into_levels(roster);
}

void roster_finish(struct roster *roster) {
	struct array *arrays[] = { &roster->placements, &roster->views, &roster->order, &roster->lights,
		&roster->lookers, &roster->crowds, &roster->repeated, &roster->materials };
	for (size_t i = 0; i < LENGTH(arrays); i++) {
		array_finish(arrays[i]);
	}
	shared_unref(roster->default_material);
}

struct placement *roster_owner(const struct roster *roster, uint32_t draw) {
	size_t low = 0;
	for (size_t high = roster->placements.count; high - low > 1;) {
		size_t middle = (low + high) / 2;
		*(roster_placement(roster, middle)->draw <= draw ? &low : &high) = middle;
	}
	return roster_placement(roster, low);
}

int64_t placement_instance(const struct placement *placement, uint32_t draw) {
	const struct instances *instances =
		placement->node->type == NODE_MESH ? placement->node->instances : NULL;
	return instances && draw > placement->draw ? (int64_t)((draw - placement->draw - 1) % instances->count)
											   : -1;
}
