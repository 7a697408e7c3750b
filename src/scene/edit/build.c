#include "scene/edit/build.h"

#include "scene/edit/bulk.h"
#include "scene/edit/naming.h"
#include "scene/edit/parts.h"
#include "scene/edit/relink.h"
#include "scene/page/edit.h"
#include "scene/reading/spelling.h"
#include "scene/world/node.h"

typedef bool entry_reader(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *entry);

// New siblings, and where they go.
struct litter {
	struct batch nodes;
	struct entry *parent, *before;
	int depth; // of the parent, in their dimension
	struct entry *first; // once it is made
};

static bool is_view(const struct entry *entry) {
	return entry->kind == ENTRY_ELEMENT && entry_holds_3d(entry);
}

static struct entry *define_element(
	struct reader *reader, const struct place *place, const char *id, enum element_type type) {
	struct entry *entry = name_define(reader, place, ENTRY_ELEMENT, id, element_create(type));
	if (entry) {
		entry->element->entry = entry;
		entry->element->id = entry_shown_id(entry);
	}
	return entry;
}

static struct entry *make_element(const struct edit *edit, const struct place *place, const json_t *json,
	enum element_type type, const struct entry *parent) {
	struct reader *reader = edit->reader;
	if (!edit->tree && (type == ELEMENT_VIEW || member_of(json, "animate"))) {
		(void)reader_invalid(reader, place, "a file cannot bring a view3d or an animation");
		return NULL;
	}
	if (++reader->element_count > SCENE_MAX_ELEMENTS) {
		(void)reader_too_many(reader, place, "a scene", SCENE_MAX_ELEMENTS, "2D nodes");
		return NULL;
	}
	if (type == ELEMENT_VIEW && ++reader->view_count > SCENE_MAX_VIEWS) {
		(void)reader_too_many(reader, place, "a scene", SCENE_MAX_VIEWS, "views");
		return NULL;
	}
	struct entry *entry =
		define_element(reader, PLACE_KEY(place, "id"), json_string_value(json_object_get(json, "id")), type);
	if (!entry) {
		return NULL;
	}
	entry->element->drawing = parent->element->drawing;
	return type != ELEMENT_VIEW || view_create_root(reader, entry->element) ? entry : NULL;
}

static struct entry *make_node(
	struct reader *reader, const struct place *place, const json_t *json, enum node_type type) {
	if (++reader->node_count > SCENE_MAX_NODES) {
		(void)reader_too_many(reader, place, "a scene", SCENE_MAX_NODES, "nodes");
		return NULL;
	}
	struct entry *entry = name_define(reader, PLACE_KEY(place, "id"), ENTRY_NODE,
		json_string_value(json_object_get(json, "id")), node_create(type));
	if (entry) {
		entry->node->entry = entry;
		entry->node->id = entry_shown_id(entry);
	}
	return entry;
}

static struct entry *make(
	const struct edit *edit, const struct place *place, const json_t *json, const struct entry *parent) {
	struct reader *reader = edit->reader;
	const bool is_spatial = entry_holds_3d(parent);
	const json_t *id = member_of(json, "id");
	uint32_t type;
	if (!reader_proceed(reader) || !node_read_type(reader, place, json, is_spatial, &type) ||
		(id && !reader_expect(reader, PLACE_KEY(place, "id"), id, json_is_string(id), "a string"))) {
		return NULL;
	}
	return is_spatial ? make_node(reader, place, json, type) : make_element(edit, place, json, type, parent);
}

static struct litter children_of(
	const struct place *place, const json_t *json, struct entry *parent, int depth) {
	json_t *children = member_of(json, "children");
	return (struct litter){
		.nodes = { { .parent = place, .key = "children" }, children, true, json_array_size(children) },
		.parent = parent,
		.depth = is_view(parent) ? 0 : depth,
		.first = parent->kin.first_child,
	};
}

static bool check_litter(struct reader *reader, const struct litter *litter) {
	const struct batch *nodes = &litter->nodes;
	if (!nodes->json || !nodes->is_array) {
		return true;
	}
	if (!reader_expect(reader, &nodes->place, nodes->json, json_is_array(nodes->json), "an array of nodes")) {
		return false;
	}
	if (entry_holds_3d(litter->parent)) {
		return nodes->count == 0 || litter->depth + 1 < SCENE_MAX_DEPTH ||
			reader_too_many(reader, &nodes->place, "a scene", SCENE_MAX_DEPTH, "levels of nodes");
	}
	return nodes->count == 0 || litter->depth < SCENE_MAX_ELEMENT_DEPTH ||
		reader_too_many(reader, &nodes->place, "a scene", SCENE_MAX_ELEMENT_DEPTH, "levels of 2D nodes");
}

// NOLINTBEGIN(misc-no-recursion): the limits on levels bound them.

// With `added`, the parent's own links are left alone.
static bool make_all(const struct edit *edit, struct litter *litter, struct array *added) {
	if (!check_litter(edit->reader, litter)) {
		return false;
	}
	for (size_t i = 0; i < litter->nodes.count; i++) {
		const struct place *place = BATCH_PLACE(&litter->nodes, i);
		const json_t *json = batch_item(&litter->nodes, i);
		struct entry *entry = make(edit, place, json, litter->parent);
		if (!entry || (added && !reader_add_pointer(edit->reader, added, entry))) {
			return false;
		}
		litter->first = i == 0 ? entry : litter->first;
		lineage_link(edit->reader, entry, litter->parent, litter->before);
		if (!added) {
			relink_attach(entry, litter->parent, NULL);
		}
		struct litter children = children_of(place, json, entry, litter->depth + 1);
		if (!lineage_proceed(edit->reader) || !make_all(edit, &children, NULL)) {
			return false;
		}
	}
	return true;
}

static bool read_all(const struct edit *edit, const struct litter *litter, entry_reader *read) {
	struct entry *entry = litter->first;
	for (size_t i = 0; i < litter->nodes.count; i++, entry = entry->kin.next) {
		const struct place *place = BATCH_PLACE(&litter->nodes, i);
		json_t *json = batch_item(&litter->nodes, i);
		if (!reader_proceed(edit->reader) || !references_begin(edit->reader, place, NULL, entry) ||
			!read(edit, place, json, entry)) {
			return false;
		}
		if (entry->kin.first_child) {
			const struct litter children = children_of(place, json, entry, 0);
			if (!read_all(edit, &children, read)) {
				return false;
			}
		}
	}
	return true;
}

// NOLINTEND(misc-no-recursion)

static bool read_properties(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *entry) {
	struct element *element = entry_element(entry);
	bool ok = element ? element_read_properties(edit, place, json, element) &&
			(!edit->tree ||
				animate_read(edit, place, json, element->id, (struct change){ .element = element }))
					  : node_read_properties(edit, place, json, entry->node->id, entry->node);
	return ok && spellings_keep(edit, json, entry) && parts_note(edit, json, entry);
}

static bool read_content(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *entry) {
	return entry->kind == ENTRY_NODE || element_read_content(edit, place, json, entry->element);
}

// All ids come first, since a node may name a later one. The slow part comes after any slip is found.
static bool build(const struct edit *edit, struct litter *litter, struct array *added) {
	return make_all(edit, litter, added) && read_all(edit, litter, read_properties) &&
		read_all(edit, litter, read_content);
}

bool build_drawing(const struct edit *edit, json_t *document, struct drawing *drawing) {
	struct entry *root = define_element(edit->reader, NULL, NULL, ELEMENT_GROUP);
	if (!root) {
		return false;
	}
	drawing->root = root->element;
	drawing->root->drawing = drawing;
	struct litter litter = children_of(NULL, document, root, 0);
	return build(edit, &litter, NULL) && bulk_survey(edit->reader, NULL, root, &drawing->bulk);
}

bool build_nodes(const struct edit *edit, const struct batch *nodes, struct entry *parent,
	struct entry *before, struct array *added) {
	struct litter litter = { *nodes, parent, before, is_view(parent) ? 0 : bulk_depth(edit->reader, parent),
		NULL };
	return build(edit, &litter, added);
}

bool build_parts(const struct edit *edit, json_t *document, struct entry *model) {
	struct reader *reader = edit->reader;
	struct litter litter = children_of(NULL, document, model, bulk_depth(reader, model));
	reader->scope.model = model;
	bool ok = build(edit, &litter, NULL);
	reader->scope.model = NULL;
	return ok;
}
