#include "scene/layer.h"

#include <stdlib.h>

#include "scene/edit/build.h"
#include "scene/edit/feedback.h"
#include "scene/edit/library.h"
#include "scene/edit/lineage.h"
#include "scene/edit/parts.h"
#include "scene/edit/relink.h"
#include "scene/page/drawing.h"
#include "scene/page/font_set.h"
#include "scene/resource/edges.h"

static const struct property page_properties[] = {
	{ .name = "$schema", .takes = TAKES_STRING },
	{ "background", read_color, FIELD(struct tree, background) },
	{ "size", read_floats, FIELD(struct tree, size), .min = 1, .max = SCENE_MAX_PAGE_SIZE },
	{ .name = "fonts" },
	{ .name = "meshes" },
	{ .name = "textures" },
	{ .name = "materials" },
	{ .name = "children" },
};
const struct property_table page_table = { "a scene", PROPERTIES(page_properties) };

static void layer_destroy(void *object) {
	struct layer *layer = object;
	parts_finish(&layer->with_parts);
	names_finish(&layer->names);
	shared_unref(layer->tree.page);
	shared_unref(layer->fonts);
	shared_unref(layer->faded);
	free(layer);
}

// The slow parts come last, so that a slip elsewhere is reported at once.
static bool fill(const struct edit *edit, json_t *document) {
	struct tree *tree = edit->tree;
	return properties_read(edit->reader, NULL, document, &page_table, tree) &&
		library_name(edit->reader, document) && library_read(edit, document, RESOURCE_MATERIAL) &&
		font_set_edit(edit, member_of(document, "fonts"), NULL) &&
		(tree->page = drawing_create(edit->reader)) && build_drawing(edit, document, tree->page) &&
		library_read(edit, document, RESOURCE_TEXTURE) && feedback_check(edit->reader) &&
		library_read(edit, document, RESOURCE_MESH);
}

struct layer *layer_read(struct reader *reader, json_t *document) {
	struct layer *layer = reader_allocate(reader, sizeof(*layer), layer_destroy);
	if (!layer) {
		return NULL;
	}
	reader->layer = layer;
	reader->scope = (struct scope){ .born = &layer->names };
	reader->with_parts = &layer->with_parts;
	struct tree *tree = &layer->tree;
	if (!fill(&(struct edit){ .reader = reader, .tree = tree }, document) || !lineage_proceed(reader)) {
		layer_destroy(layer);
		return NULL;
	}
	names_settle(&layer->names);
	layer->bulk = tree->page->bulk;
	layer->is_built = true;
	relink_begin(tree);
	if (!edges_prepare(reader, tree)) {
		layer_destroy(layer);
		return NULL;
	}
	tree_settle(tree);
	// The frame takes in a new tree whole.
	for (unsigned touches; tree_take_touched(tree, &touches);) {
	}
	return layer;
}
