#include "scene/drawing.h"

#include <stdlib.h>

#include "scene/links.h"
#include "scene/node.h"

typedef bool element_reader(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element);

static void drawing_destroy(void *object) {
	struct drawing *drawing = object;
	for (size_t i = 0; i < drawing->elements.count; i++) {
		element_destroy(drawing_element(drawing, i));
	}
	array_finish(&drawing->elements);
	json_decref(drawing->ids);
	shared_unref(drawing->links);
	free(drawing);
}

static struct element *add_element(
	struct reader *reader, struct drawing *drawing, enum element_type type, struct element *parent) {
	struct element *element = element_create(type);
	if (!reader_add_pointer(reader, &drawing->elements, element)) {
		free(element);
		return NULL;
	}
	element->drawing = drawing;
	element->parent = parent;
	element->index = drawing->elements.count - 1;
	element->end = element->index + 1;
	return element;
}

struct drawing *drawing_create(struct reader *reader, json_t *ids) {
	struct drawing *drawing = reader_allocate(reader, sizeof(*drawing), drawing_destroy);
	if (!drawing) {
		return NULL;
	}
	drawing->ids = json_incref(ids);
	drawing->root = add_element(reader, drawing, ELEMENT_GROUP, NULL);
	if (!drawing->root) {
		drawing_destroy(drawing);
		return NULL;
	}
	return drawing;
}

const char *drawing_id(const struct drawing *drawing, const struct element *element) {
	const char *id;
	json_t *number;
	json_object_foreach(drawing->ids, id, number) {
		if (drawing_find(drawing, json_integer_value(number)) == element) {
			return id;
		}
	}
	return "";
}

static struct element *begin_element(
	const struct edit *edit, const struct place *place, json_t *json, struct element *parent) {
	struct reader *reader = edit->reader;
	uint32_t type;
	if (!reader_proceed(reader) || !node_read_type(reader, place, json, false, &type)) {
		return NULL;
	}
	if (!edit->tree && (type == ELEMENT_VIEW || member_of(json, "animate"))) {
		(void)reader_invalid(reader, place, "a file cannot bring a view3d or an animation");
		return NULL;
	}
	if (++reader->element_count > SCENE_MAX_ELEMENTS) {
		(void)reader_too_many(reader, place, "a scene", SCENE_MAX_ELEMENTS, "2D nodes");
		return NULL;
	}
	struct drawing *drawing = parent->drawing;
	struct element *element = add_element(reader, drawing, type, parent);
	return element && node_read_id(reader, place, json, drawing->ids, element->index | ELEMENT_ID) ? element
																								   : NULL;
}

// NOLINTBEGIN(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds them.

static bool add_children(const struct edit *edit, const struct place *owner_place, const json_t *owner,
	struct element *parent, int depth) {
	const struct place *place = PLACE_KEY(owner_place, "children");
	const json_t *children = member_of(owner, "children");
	if (!node_check_children(edit->reader, place, children)) {
		return false;
	}
	if (json_array_size(children) > 0 && depth == SCENE_MAX_ELEMENT_DEPTH) {
		return reader_too_many(edit->reader, place, "a scene", SCENE_MAX_ELEMENT_DEPTH, "levels of 2D nodes");
	}
	struct element **link = &parent->first_child;
	for (size_t i = 0; i < json_array_size(children); i++) {
		const struct place *here = PLACE_INDEX(place, i);
		json_t *json = json_array_get(children, i);
		struct element *child = begin_element(edit, here, json, parent);
		if (!child ||
			!(child->type == ELEMENT_VIEW ? view_read(edit, here, json, child)
										  : add_children(edit, here, json, child, depth + 1))) {
			return false;
		}
		*link = child;
		link = &child->next_sibling;
	}
	parent->end = parent->drawing->elements.count;
	return true;
}

static bool read_descendants(const struct edit *edit, const struct place *owner_place, const json_t *owner,
	const struct element *parent, element_reader *read) {
	const struct place *place = PLACE_KEY(owner_place, "children");
	const json_t *children = parent->first_child ? json_object_get(owner, "children") : NULL;
	size_t i = 0;
	for (struct element *child = parent->first_child; child; child = child->next_sibling, i++) {
		const struct place *here = PLACE_INDEX(place, i);
		json_t *json = json_array_get(children, i);
		if (!reader_proceed(edit->reader) || !read(edit, here, json, child) ||
			!read_descendants(edit, here, json, child, read)) {
			return false;
		}
	}
	return true;
}

// NOLINTEND(misc-no-recursion)

static bool read_properties(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element) {
	const char *id = json_string_value(json_object_get(json, "id"));
	return element_read_properties(edit, place, json, element) &&
		(!edit->tree || animate_read(edit, place, json, id, (struct change){ .element = element }));
}

bool drawing_read(struct reader *reader, json_t *document, struct tree *tree, struct drawing *drawing) {
	const struct edit edit = { .reader = reader, .tree = tree };
	// All ids come first, since a node may name a later one. The slow part comes after any slip is found.
	return add_children(&edit, NULL, document, drawing->root, 0) && links_init(reader, drawing) &&
		read_descendants(&edit, NULL, document, drawing->root, read_properties) &&
		links_check(&edit, NULL, drawing) &&
		read_descendants(&edit, NULL, document, drawing->root, element_read_content) &&
		links_check(&edit, NULL, drawing);
}
