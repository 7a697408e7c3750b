#include "frame/page/brood.h"

#include <stdlib.h>

#include "frame/page/placing.h"
#include "scene/tree.h"

enum { MAX_SIBLINGS = 8 };

void element_break_bundles(const struct element *element) {
	FOR_EACH_INSTANCE(instance, element) {
		for (struct instance *above = instance->parent; above && above->role == ROLE_BUNDLE;
			 above = above->parent) {
			above->is_broken = true;
		}
	}
}

static struct brood *brood_create(size_t capacity) {
	struct brood *brood = calloc(1, sizeof(*brood) + capacity * sizeof(struct instance));
	if (brood) {
		brood->capacity = capacity;
	}
	return brood;
}

static struct instance *append(struct brood *brood) {
	return &brood->children[brood->count++];
}

static void empty(struct brood *brood, const struct scenery *scenery) {
	for (; brood->count > 0; brood->count--) {
		struct instance *last = &brood->children[brood->count - 1];
		placing_erase(scenery, last);
		instance_finish(last, true);
	}
}

// Lining up: the children go into one long row, as what can be kept of the old ones, and new ones between.

static struct element *used_by(const struct element *element) {
	return element->type == ELEMENT_USE ? element->used : NULL;
}

static struct drawing *drawing_in(const struct element *element) {
	return element->type == ELEMENT_IMAGE ? element->image.picture->drawing : NULL;
}

// The child's old instance, or the largest unbroken bundle around that. NULL if it is new here.
static struct instance *find_piece(const struct instance *owner, const struct element *child) {
	const struct brood *old = owner->brood;
	// A use may show one of its own children as well.
	const struct instance *used = old && used_by(owner->element) ? old->children : NULL;
	struct instance *piece = old ? child->instances : NULL;
	while (piece && (piece->from != &old->setting || piece->role != ROLE_CHILD || piece == used)) {
		piece = piece->next_twin;
	}
	while (piece && piece->parent->role == ROLE_BUNDLE && !piece->parent->is_broken) {
		piece = piece->parent;
	}
	return piece;
}

static struct element *element_after(const struct instance *piece) {
	while (piece->role == ROLE_BUNDLE) {
		piece = &piece->brood->children[piece->brood->count - 1];
	}
	return piece->element->next_sibling;
}

static size_t count_pieces(const struct instance *owner) {
	size_t count = 0;
	for (const struct element *child = owner->element->first_child; child; count++) {
		const struct instance *piece = find_piece(owner, child);
		child = piece ? element_after(piece) : child->next_sibling;
	}
	return count;
}

// `old` may be NULL.
static struct instance *adopt(struct brood *row, const struct instance *owner, struct instance *old,
	enum role role, struct element *element) {
	struct instance *child = append(row);
	if (old) {
		instance_move(child, old);
		child->from = NULL;
		instance_add_marks(child, MARK_VISIT);
	} else {
		instance_init(child, role, element);
	}
	child->is_under_view = owner->is_under_view;
	return child;
}

static void line_up(struct brood *row, const struct instance *owner, const struct element *first_view) {
	for (struct element *child = owner->element->first_child; child;) {
		struct instance *piece = adopt(row, owner, find_piece(owner, child), ROLE_CHILD, child);
		piece->is_at_home = owner->is_at_home;
		if (piece->is_at_home && first_view) {
			piece->is_under_view = child->index <= first_view->index;
		}
		child = element_after(piece);
	}
}

// Bundling

// `to` may be the first of the members.
static bool bundle(struct instance *to, struct instance *members, size_t count, int height) {
	struct instance made = { .brood = brood_create(count), .height = height, .is_grown = true };
	if (!made.brood) {
		return false;
	}
	instance_init(&made, ROLE_BUNDLE, NULL);
	for (size_t i = 0; i < count; i++) {
		made.is_shown |= members[i].is_shown;
		instance_move(append(made.brood), &members[i]);
	}
	// Or all its members would be placed again.
	instance_clear_marks(&made, MARK_PLACE);
	instance_move(to, &made);
	return true;
}

// From `first` on, shares each run of pieces that are lower than `height` evenly among bundles.
static bool bundle_level(struct brood *row, size_t first, int height) {
	struct instance *pieces = row->children;
	size_t kept = first;
	for (size_t at = first, run_end = first, size; at < row->count; at += size, kept++) {
		for (run_end = MAX(run_end, at); run_end < row->count && pieces[run_end].height < height;) {
			run_end++;
		}
		const size_t left = MAX(run_end - at, 1);
		size = howmany(left, howmany(left, MAX_SIBLINGS));
		if (size > 1 && !bundle(&pieces[kept], &pieces[at], size, height)) {
			return false;
		}
		if (size == 1 && kept < at) {
			instance_move(&pieces[kept], &pieces[at]);
		}
	}
	row->count = kept;
	return true;
}

static bool fill(struct brood *row, const struct instance *owner, const struct element *first_view) {
	const struct element *element = owner->element;
	struct brood *old = owner->brood;
	if (used_by(element)) {
		adopt(row, owner, old ? old->children : NULL, ROLE_CHILD, used_by(element));
	} else if (drawing_in(element)) {
		adopt(row, owner, old ? old->children : NULL, ROLE_DRAWING, drawing_in(element)->root);
	}
	const size_t first = row->count;
	line_up(row, owner, first_view);
	for (int height = 1; row->count - first > MAX_SIBLINGS; height++) {
		if (!bundle_level(row, first, height)) {
			return false;
		}
	}
	if (element->mask) {
		adopt(row, owner, old ? &old->children[old->count - 1] : NULL, ROLE_MASK, element->mask);
	}
	return true;
}

// Settling in

// The brood stays where it is if it can, since all in its bundles point to its setting.
static bool make_room(struct instance *owner, size_t count) {
	struct brood *old = owner->brood;
	if (old && old->capacity >= count) {
		return true;
	}
	struct brood *brood = brood_create(count);
	if (!brood) {
		return false;
	}
	if (old) {
		*brood = *old;
		brood->capacity = count;
	} else {
		brood->drawing = shared_ref(drawing_in(owner->element));
	}
	free(old);
	owner->brood = brood;
	return true;
}

// NOLINTNEXTLINE(misc-no-recursion): bundles are a few levels deep.
static void link_children(struct instance *parent, const struct setting *from) {
	FOR_EACH_CHILD(child, parent) {
		if (child->role == ROLE_BUNDLE && child->from != from) {
			link_children(child, from);
		}
		child->parent = parent;
		child->from = from;
	}
}

static bool settle(struct brood *row, struct instance *owner, const struct scenery *scenery) {
	if (owner->brood) {
		empty(owner->brood, scenery);
	}
	if (!make_room(owner, row->count)) {
		return false;
	}
	for (size_t i = 0; i < row->count; i++) {
		instance_move(append(owner->brood), &row->children[i]);
	}
	row->count = 0;
	link_children(owner, &owner->brood->setting);
	return true;
}

bool brood_arrange(struct instance *owner, const struct element *first_view, const struct scenery *scenery) {
	const struct element *element = owner->element;
	const size_t count =
		(used_by(element) || drawing_in(element)) + count_pieces(owner) + (element->mask != NULL);
	if (count == 0) {
		if (owner->brood) {
			empty(owner->brood, scenery);
			free(owner->brood);
			owner->brood = NULL;
		}
		return true;
	}
	struct brood *row = brood_create(count);
	const bool ok = row && fill(row, owner, first_view) && settle(row, owner, scenery);
	if (row) {
		empty(row, scenery);
		free(row);
	}
	return ok;
}
