#include "scene/layer.h"

#include <stdlib.h>
#include <string.h>

#include "scene/drawing.h"
#include "scene/node.h"
#include "text/text.h"

static const struct property page_properties[] = {
	{ "background", read_color, FIELD(struct tree, background) },
	{ "size", read_floats, FIELD(struct tree, size), .min = 1, .max = SCENE_MAX_PAGE_SIZE },
	{ .name = "fonts" },
	{ .name = "meshes" },
	{ .name = "textures" },
	{ .name = "materials" },
	{ .name = "children" },
};
static const struct property_table page_table = { "a scene", PROPERTIES(page_properties) };

static const struct property font_properties[] = { { .name = "src", .flags = PROPERTY_REQUIRED } };
static const struct property_table font_table = { "a font", PROPERTIES(font_properties) };

static void layer_destroy(void *object) {
	struct layer *layer = object;
	json_decref(layer->ids);
	array_finish(&layer->nodes);
	library_finish(&layer->library);
	tree_finish(&layer->tree);
	if (layer->fonts) {
		text_fonts_destroy(layer->fonts);
	}
	free(layer);
}

static bool read_font(
	struct reader *reader, const struct place *place, json_t *json, struct text_fonts *fonts) {
	const struct place *src_place = PLACE_KEY(place, "src");
	const json_t *src = json_object_get(json, "src");
	struct scene_bytes bytes;
	if (!reader_proceed(reader) || !reader_check_name(reader, place, place->key) ||
		!properties_read(reader, place, json, &font_table, NULL) ||
		!reader_open(reader, src_place, src, &bytes) || !reader_charge(reader, src_place, bytes.size)) {
		return false;
	}
	struct error cause;
	return text_fonts_add(fonts, place->key, bytes.data, bytes.size, &cause) ||
		reader_fail(reader, src_place, SCENE_ERROR_BAD_SOURCE, "cannot load %s: %s",
			quote(json_string_value(src)).text, cause.message);
}

static bool read_fonts(struct reader *reader, const json_t *document, struct layer *layer) {
	const struct place *place = PLACE_KEY(NULL, "fonts");
	json_t *table = member_of(document, "fonts");
	if (!table || !reader_expect_object(reader, place, table)) {
		return !table;
	}
	if (json_object_size(table) > TEXT_MAX_FONTS) {
		return reader_too_many(reader, place, "a scene", TEXT_MAX_FONTS, "fonts");
	}
	layer->fonts = text_fonts_create();
	if (!layer->fonts) {
		return reader_out_of_memory(reader);
	}
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		if (!read_font(reader, PLACE_KEY(place, name), entry, layer->fonts)) {
			return false;
		}
	}
	return true;
}

static bool read_nodes(struct reader *reader, json_t *document, struct layer *layer) {
	struct tree *tree = &layer->tree;
	if (!(layer->ids = json_object())) {
		return reader_out_of_memory(reader);
	}
	tree->page = drawing_create(reader, layer->ids);
	return tree->page && drawing_read(reader, document, tree, tree->page);
}

struct layer *layer_read(struct reader *reader, json_t *document) {
	struct layer *layer = reader_allocate(reader, sizeof(*layer), layer_destroy);
	if (!layer) {
		return NULL;
	}
	reader->layer = layer;
	reader->library = &layer->library;
	struct tree *tree = &layer->tree;
	const struct edit edit = { .reader = reader, .tree = tree };
	// The slow parts come last, so that a slip elsewhere is reported at once.
	if (!properties_read(reader, NULL, document, &page_table, tree) ||
		!library_name(reader, document, &layer->library) ||
		!library_read(&edit, document, RESOURCE_MATERIAL) || !read_fonts(reader, document, layer) ||
		!read_nodes(reader, document, layer) || !library_read(&edit, document, RESOURCE_TEXTURE) ||
		!library_read(&edit, document, RESOURCE_MESH)) {
		layer_destroy(layer);
		return NULL;
	}
	tree_settle(tree);
	// The frame takes in a new tree whole.
	for (unsigned touches; tree_take_touched(tree, &touches);) {
	}
	return layer;
}
