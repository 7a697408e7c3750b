#include "scene/layer.h"

#include <stdlib.h>
#include <string.h>

#include "scene/drawing.h"
#include "scene/node.h"
#include "text/text.h"

const char *const name_space_nouns[] = { "mesh", "texture", "material", "node" };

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

static void slots_finish(struct array *slots) {
	for (size_t i = 0; i < slots->count; i++) {
		shared_unref(*layer_slot(slots, i));
	}
	array_finish(slots);
}

static void layer_destroy(void *object) {
	struct layer *layer = object;
	for (int i = 0; i < NAME_SPACE_COUNT; i++) {
		json_decref(layer->names[i]);
	}
	slots_finish(&layer->meshes);
	slots_finish(&layer->textures);
	slots_finish(&layer->depth_ranges);
	tree_finish(&layer->tree);
	if (layer->fonts) {
		text_fonts_destroy(layer->fonts);
	}
	free(layer);
}

bool layer_add_slot(struct reader *reader, struct array *slots, void *object) {
	void **slot = (void **)array_push(slots, sizeof(*slot));
	if (!slot) {
		shared_unref(object);
		return reader_out_of_memory(reader);
	}
	*slot = object;
	return true;
}

bool read_reference(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	enum name_space space = 0;
	while (space < NAMES_NODE && strcmp(name_space_nouns[space], property->name) != 0) {
		space++;
	}
	return reader_expect(reader, place, json, json_is_string(json), "a name") &&
		reader_look_up(reader, place, reader->layer->names[space], property->name, json_string_value(json),
			&value->index);
}

struct depth_range *depth_range_create(
	struct reader *reader, const struct place *place, float near, float far) {
	if (near >= far) {
		(void)reader_invalid(reader, place, "near (%g) must be less than far (%g)", near, far);
		return NULL;
	}
	struct depth_range *range = reader_allocate(reader, sizeof(*range), free);
	if (range) {
		range->near = near;
		range->far = far;
	}
	return range;
}

// Numbers the entries of one table of resources from 1, in order.
static bool name_resources(struct reader *reader, const json_t *document, const char *key, json_t *names) {
	const struct place *place = PLACE_KEY(NULL, key);
	json_t *table = member_of(document, key);
	if (table && !reader_expect_object(reader, place, table)) {
		return false;
	}
	if (json_object_size(table) > SCENE_MAX_RESOURCES) {
		return reader_too_many(reader, place, "a scene", SCENE_MAX_RESOURCES, key);
	}
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		if (!reader_check_name(reader, PLACE_KEY(place, name), name) ||
			!reader_define(reader, names, name, json_object_size(names) + 1)) {
			return false;
		}
	}
	return true;
}

static bool name_all(struct reader *reader, const json_t *document, struct layer *layer) {
	json_t **names = layer->names;
	for (int i = 0; i < NAME_SPACE_COUNT; i++) {
		names[i] = json_object();
		if (!names[i]) {
			return reader_out_of_memory(reader);
		}
	}
	if (!name_resources(reader, document, "meshes", names[NAMES_MESH]) ||
		!name_resources(reader, document, "textures", names[NAMES_TEXTURE]) ||
		!name_resources(reader, document, "materials", names[NAMES_MATERIAL])) {
		return false;
	}
	struct tree *tree = &layer->tree;
	tree->material_count = json_object_size(names[NAMES_MATERIAL]) + 1;
	tree->materials = calloc(tree->material_count, sizeof(*tree->materials));
	tree->meshes = calloc(json_object_size(names[NAMES_MESH]) + 1, sizeof(*tree->meshes));
	tree->textures = (const struct raster_texture **)calloc(
		json_object_size(names[NAMES_TEXTURE]) + 1, sizeof(const struct raster_texture *));
	return (tree->materials && tree->meshes && tree->textures) || reader_out_of_memory(reader);
}

static bool read_materials(struct reader *reader, const json_t *document, struct tree *tree) {
	struct tree_material *material = tree->materials;
	properties_reset(&material_table, material);
	tree->textures_changed = true;

	json_t *table = json_object_get(document, "materials");
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		const struct place *place = PLACE_KEY(PLACE_KEY(NULL, "materials"), name);
		if (!reader_proceed(reader) || !properties_read(reader, place, entry, &material_table, ++material)) {
			return false;
		}
	}
	return true;
}

static bool read_resources(struct reader *reader, const json_t *document, const char *key,
	const struct resource_type *type, struct array *slots, struct tree *tree) {
	if (!layer_add_slot(reader, slots, NULL)) {
		return false;
	}
	json_t *table = json_object_get(document, key);
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		struct change change = { .tree = tree, .index = slots->count };
		void *resource = type->read(reader, PLACE_KEY(PLACE_KEY(NULL, key), name), entry, NULL);
		if (!resource || !layer_add_slot(reader, slots, resource) || !reader_proceed(reader)) {
			return false;
		}
		type->describe(resource, &change);
		change_apply(&change, 0);
	}
	return true;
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
	tree->page = drawing_create(reader, layer->names[NAMES_NODE]);
	return tree->page && drawing_read(reader, document, tree, tree->page) &&
		nodes_sort_into_levels(reader, tree);
}

struct layer *layer_read(struct reader *reader, json_t *document) {
	struct layer *layer = reader_allocate(reader, sizeof(*layer), layer_destroy);
	if (!layer) {
		return NULL;
	}
	reader->layer = layer;
	struct tree *tree = &layer->tree;
	// The slow parts come last, so that a slip elsewhere is reported at once.
	if (!properties_read(reader, NULL, document, &page_table, tree) || !name_all(reader, document, layer) ||
		!read_materials(reader, document, tree) || !read_fonts(reader, document, layer) ||
		!read_nodes(reader, document, layer) ||
		!read_resources(reader, document, "textures", &texture_type, &layer->textures, tree) ||
		!read_resources(reader, document, "meshes", &mesh_type, &layer->meshes, tree)) {
		layer_destroy(layer);
		return NULL;
	}
	tree_settle(tree);
	// The frame takes in a new tree whole.
	for (unsigned touches; tree_take_touched(tree, &touches);) {
	}
	return layer;
}
