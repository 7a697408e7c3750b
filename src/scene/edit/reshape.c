#include "scene/edit/reshape.h"

#include "scene/edit/build.h"
#include "scene/edit/bulk.h"
#include "scene/edit/feedback.h"
#include "scene/edit/naming.h"
#include "scene/edit/parts.h"
#include "scene/page/typeset.h"

// Where a node goes.
struct spot {
	struct entry *parent;
	struct entry *before; // or NULL for the end
};

static struct entry *page_of(const struct edit *edit) {
	return edit->tree->page->root->entry;
}

// The parts of a model are its file's to arrange.
static struct entry *find_own(struct reader *reader, const struct place *place, const json_t *id) {
	struct entry *entry = name_look_up(reader, place, ENTRY_ELEMENT, id);
	if (entry && entry->is_imported) {
		(void)reader_invalid(
			reader, place, "%s is part of a model, so it can only be updated", quote(entry->id).text);
		return NULL;
	}
	return entry;
}

static bool find_parent(const struct edit *edit, const json_t *params, struct spot *spot) {
	const json_t *id = json_object_get(params, "parent");
	if (id) {
		spot->parent =
			json_is_null(id) ? page_of(edit) : find_own(edit->reader, PLACE_KEY(NULL, "parent"), id);
	}
	return spot->parent;
}

// The child that has so many before it, or after it. Parts do not count, nor does `moved`.
static struct entry *count_children(struct reader *reader, const struct kin *family,
	const struct entry *moved, bool from_end, uint32_t count) {
	struct entry *child = from_end ? family->last_child : family->first_child;
	while (child && (child == moved || child->is_imported || count-- > 0)) {
		const struct kin *kin = lineage_read(reader, child);
		child = from_end ? kin->previous : kin->next;
	}
	return child;
}

// `moved` may be NULL.
static bool find_index(struct reader *reader, const json_t *json, struct entry *moved, struct spot *spot) {
	static const struct property whole = { .max = UINT32_MAX };
	const struct place *place = PLACE_KEY(NULL, "index");
	union value wanted;
	if (!read_count(reader, place, json, &whole, &wanted)) {
		return false;
	}
	const struct kin *family = lineage_read(reader, spot->parent);
	const uint32_t count = family->own_children - (lineage_read(reader, moved)->parent == spot->parent);
	if (wanted.index > count) {
		return reader_invalid(
			reader, place, "must be at most %u, the number of other children, not %u", count, wanted.index);
	}
	if (wanted.index < count) {
		const bool from_end = wanted.index > count / 2;
		spot->before = count_children(
			reader, family, moved, from_end, from_end ? count - 1 - wanted.index : wanted.index);
	}
	return true;
}

static bool find_sibling(
	struct reader *reader, const json_t *params, const struct entry *moved, struct spot *spot) {
	const bool is_after = member_of(params, "after");
	const struct place *place = PLACE_KEY(NULL, is_after ? "after" : "before");
	struct entry *sibling = find_own(reader, place, json_object_get(params, place->key));
	if (!sibling) {
		return false;
	}
	const struct kin *kin = lineage_read(reader, sibling);
	if (json_object_get(params, "parent") && kin->parent != spot->parent) {
		return reader_invalid(reader, place, "%s is not a child of that parent", quote(sibling->id).text);
	}
	*spot = (struct spot){ kin->parent, is_after ? kin->next : sibling };
	if (moved && spot->before == moved) {
		spot->before = lineage_read(reader, spot->before)->next;
	}
	return lineage_proceed(reader);
}

// The spot starts with the default parent.
static bool find_spot(const struct edit *edit, const json_t *params, struct entry *moved, struct spot *spot) {
	const json_t *index = member_of(params, "index");
	int siblings = (member_of(params, "before") != NULL) + (member_of(params, "after") != NULL);
	if (siblings + (index != NULL) > 1) {
		return reader_invalid(edit->reader, NULL, "give only one of \"before\", \"after\" and \"index\"");
	}
	return find_parent(edit, params, spot) && (!index || find_index(edit->reader, index, moved, spot)) &&
		(!siblings || find_sibling(edit->reader, params, moved, spot));
}

static bool relink(const struct edit *edit, enum change_kind kind, struct entry *entry, struct spot spot) {
	return edit_change(
		edit, &(struct change){ .kind = kind, .entry = entry, .link = { spot.parent, spot.before } });
}

static bool add(const struct edit *edit, const struct batch *nodes, struct spot spot) {
	struct reader *reader = edit->reader;
	struct array added = { 0 };
	struct array with_parts = { 0 };
	reader->with_parts = &with_parts;
	bool ok =
		build_nodes(&(struct edit){ reader, edit->tree, NULL }, nodes, spot.parent, spot.before, &added);
	for (size_t i = 0; ok && i < added.count; i++) {
		struct entry *entry = ((struct entry **)added.items)[i];
		bulk_deposit(reader, entry);
		ok = relink(edit, CHANGE_ADD, entry, spot);
	}
	ok = ok && bulk_check(reader, &nodes->place) && parts_update_all(reader, &with_parts);
	array_finish(&added);
	parts_finish(&with_parts);
	return ok;
}

bool nodes_add(const struct edit *edit, json_t *params) {
	struct spot spot = { .parent = page_of(edit) };
	struct batch nodes;
	return batch_read(edit->reader, params, "node", "nodes", &nodes) &&
		find_spot(edit, params, NULL, &spot) && add(edit, &nodes, spot);
}

// Adds all that goes to `gone`, to be checked once the users among it have gone too.
static bool take_out(const struct edit *edit, struct entry *top, struct array *gone) {
	struct reader *reader = edit->reader;
	bulk_withdraw(reader, top);
	lineage_unlink(reader, top);
	lineage_write(reader, top)->parent = NULL;
	FOR_EACH_BELOW(entry, reader, top) {
		references_release_all(reader, entry);
		lineage_remove(reader, entry);
		if (!reader_add_pointer(reader, gone, entry)) {
			return false;
		}
	}
	return relink(edit, CHANGE_REMOVE, top, (struct spot){ 0 }) && reader_proceed(reader);
}

bool nodes_remove(const struct edit *edit, json_t *params) {
	struct reader *reader = edit->reader;
	struct batch ids;
	struct array tops = { 0 };
	struct array gone = { 0 };
	bool ok = batch_read(reader, params, "id", "ids", &ids);
	// All are found first, since one may be inside another.
	for (size_t i = 0; ok && i < ids.count; i++) {
		struct entry *entry = find_own(reader, BATCH_PLACE(&ids, i), batch_item(&ids, i));
		ok = entry && reader_add_pointer(reader, &tops, entry);
	}
	for (size_t i = 0; ok && i < tops.count; i++) {
		struct entry *top = ((struct entry **)tops.items)[i];
		ok = !lineage_hold(reader, top) || take_out(edit, top, &gone);
	}
	ok = ok && references_check_none(reader, &ids.place, &gone) && bulk_check(reader, &ids.place);
	array_finish(&tops);
	array_finish(&gone);
	return ok;
}

bool nodes_set_children(const struct edit *edit, json_t *params) {
	struct reader *reader = edit->reader;
	struct spot spot = { .parent = page_of(edit) };
	struct batch nodes;
	struct array gone = { 0 };
	bool ok = batch_read(reader, params, "node", "nodes", &nodes) && find_parent(edit, params, &spot);
	for (struct entry *child = ok ? lineage_read(reader, spot.parent)->first_child : NULL, *next; ok && child;
		 child = next) {
		next = lineage_read(reader, child)->next;
		ok = child->is_imported || take_out(edit, child, &gone);
	}
	ok = ok && references_check_none(reader, PLACE_KEY(NULL, "parent"), &gone) &&
		edit_refresh(edit, spot.parent) && add(edit, &nodes, spot);
	array_finish(&gone);
	return ok;
}

static struct entry *view_around(struct reader *reader, struct entry *entry) {
	while (entry_node(entry)) {
		entry = lineage_read(reader, entry)->parent;
	}
	return entry;
}

// A view's camera has to stay inside it.
static bool check_leaves_view(struct reader *reader, struct entry *entry, struct entry *parent) {
	struct entry *view = view_around(reader, entry);
	if (view == view_around(reader, parent)) {
		return true;
	}
	for (const struct reference *named = lineage_read(reader, view)->references; named; named = named->next) {
		if (entry_node(named->target) && lineage_is_within(reader, named->target, entry)) {
			return reader_fail(reader, PLACE_KEY(NULL, "parent"), SCENE_ERROR_IN_USE,
				"%s is the \"%s\" of its view3d, so it cannot leave that", entry_phrase(named->target).text,
				named->key);
		}
	}
	return true;
}

static bool check_move(struct reader *reader, struct entry *entry, struct entry *parent) {
	const struct place *place = PLACE_KEY(NULL, "parent");
	const bool is_spatial = entry->kind == ENTRY_NODE;
	if (lineage_is_within(reader, parent, entry)) {
		return reader_invalid(reader, place, "%s cannot be moved inside itself", quote(entry->id).text);
	}
	if (is_spatial != entry_holds_3d(parent)) {
		return reader_invalid(reader, place, "%s is a %s node, so it %s be inside a view3d",
			quote(entry->id).text, is_spatial ? "3D" : "2D", is_spatial ? "must" : "cannot");
	}
	return !is_spatial || check_leaves_view(reader, entry, parent);
}

bool nodes_move(const struct edit *edit, json_t *params) {
	struct reader *reader = edit->reader;
	const struct place *place = PLACE_KEY(NULL, "id");
	struct entry *entry = find_own(reader, place, json_object_get(params, "id"));
	struct entry *old_parent = entry ? lineage_read(reader, entry)->parent : NULL;
	struct spot spot = { .parent = old_parent };
	if (!old_parent || !find_spot(edit, params, entry, &spot)) {
		return false;
	}
	const bool reparents = spot.parent != old_parent;
	if (reparents) {
		if (!check_move(reader, entry, spot.parent)) {
			return false;
		}
		bulk_withdraw(reader, entry);
	}
	lineage_unlink(reader, entry);
	lineage_link(reader, entry, spot.parent, spot.before);
	if (reparents) {
		bulk_deposit(reader, entry);
	}
	return relink(edit, CHANGE_MOVE, entry, spot) &&
		(!reparents ||
			(bulk_check(reader, place) && feedback_note(reader, entry) &&
				typeset_follow_move(edit, place, entry, old_parent)));
}
