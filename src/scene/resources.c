#include "scene/resources.h"

#include <stdlib.h>

#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/node.h"
#include "scene/texture.h"

const struct resource_type resource_types[] = {
	[RESOURCE_MESH] = { "mesh", "meshes", &mesh_table, mesh_read },
	[RESOURCE_TEXTURE] = { "texture", "textures", &texture_table, texture_read },
	[RESOURCE_MATERIAL] = { "material", "materials", &material_table },
};

static void resource_destroy(void *object) {
	struct resource *resource = object;
	shared_unref(resource->committed);
	shared_unref(resource->shown);
	free(resource);
}

void *resource_create(enum resource_kind kind) {
	if (kind == RESOURCE_MATERIAL) {
		return material_create();
	}
	struct resource *resource = calloc(1, sizeof(*resource));
	if (resource) {
		resource->shared.destroy = resource_destroy;
	}
	return resource;
}

void resource_release(enum resource_kind kind, void *resource) {
	if (kind == RESOURCE_MATERIAL && resource) {
		struct material *material = resource;
		shared_unref(material->back);
		material->back = NULL;
	}
	shared_unref(resource);
}

static bool read_content(const struct edit *edit, const struct place *place, json_t *json,
	enum resource_kind kind, struct resource *resource) {
	static const struct property field = { FIELD(struct resource, shown), .flags = PROPERTY_SHARED };
	void **latest = edit_slot(edit, &resource->committed);
	void *content = latest ? resource_types[kind].read(edit->reader, place, json, *latest) : NULL;
	if (!content) {
		return false;
	}
	shared_unref(*latest);
	*latest = shared_ref(content);
	if (!edit->transaction) {
		resource->shown = content;
		return true;
	}
	return edit_change(edit,
		&(struct change){ .kind = kind == RESOURCE_MESH ? CHANGE_MESH : CHANGE_TEXTURE,
			.resource = resource,
			.property = &field,
			.value.shared = content });
}

bool resource_read(const struct edit *edit, const struct place *place, json_t *json, enum resource_kind kind,
	void *resource) {
	if (kind != RESOURCE_MATERIAL) {
		return read_content(edit, place, json, kind, resource);
	}
	const struct change change = { .kind = CHANGE_MATERIAL, .material = resource };
	return (edit->transaction ? transition_read(edit, place, json, NULL, change) &&
					   update_properties(edit, place, json, &material_table, change)
							  : properties_update(edit->reader, place, json, &material_table, resource)) &&
		animate_read(edit, place, json, NULL, change);
}

void resource_change(struct change *change) {
	struct tree *tree = change->tree;
	property_swap(change->property, &change->value, change->resource);
	tree->resources_changed = true;
	if (change->kind == CHANGE_MESH) {
		tree->is_restructured = true;
		tree->is_framed = false;
	}
}

static bool name_kind(
	struct reader *reader, const json_t *document, enum resource_kind kind, struct library *library) {
	const char *key = resource_types[kind].key;
	const struct place *place = PLACE_KEY(NULL, key);
	json_t *table = member_of(document, key);
	if (table && !reader_expect_object(reader, place, table)) {
		return false;
	}
	if (json_object_size(table) > SCENE_MAX_RESOURCES) {
		return reader_too_many(reader, place, "a scene", SCENE_MAX_RESOURCES, key);
	}
	struct array *resources = &library->resources[kind];
	library->names[kind] = json_object();
	if (!library->names[kind] || !array_reserve(resources, json_object_size(table), sizeof(void *))) {
		return reader_out_of_memory(reader);
	}
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		if (!reader_check_name(reader, PLACE_KEY(place, name), name) ||
			!reader_define(reader, library->names[kind], name, resources->count) ||
			!reader_add_pointer(reader, resources, resource_create(kind))) {
			return false;
		}
	}
	return true;
}

bool library_name(struct reader *reader, const json_t *document, struct library *library) {
	return name_kind(reader, document, RESOURCE_MESH, library) &&
		name_kind(reader, document, RESOURCE_TEXTURE, library) &&
		name_kind(reader, document, RESOURCE_MATERIAL, library);
}

bool library_read(const struct edit *edit, const json_t *document, enum resource_kind kind) {
	const char *key = resource_types[kind].key;
	json_t *table = member_of(document, key);
	if (table && !reader_expect_object(edit->reader, PLACE_KEY(NULL, key), table)) {
		return false;
	}
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		const struct place *place = PLACE_KEY(PLACE_KEY(NULL, key), name);
		void *resource = reader_proceed(edit->reader) ? library_find(edit->reader, place, kind, name) : NULL;
		if (!resource || !resource_read(edit, place, entry, kind, resource)) {
			return false;
		}
	}
	return true;
}

void library_finish(struct library *library) {
	for (int kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
		for (size_t i = 0; i < library->resources[kind].count; i++) {
			resource_release(kind, ((void **)library->resources[kind].items)[i]);
		}
		array_finish(&library->resources[kind]);
		json_decref(library->names[kind]);
	}
}

void *library_find(
	struct reader *reader, const struct place *place, enum resource_kind kind, const char *name) {
	const struct library *library = reader->library;
	uint32_t index;
	return reader_look_up(reader, place, library->names[kind], resource_types[kind].noun, name, &index)
		? ((void **)library->resources[kind].items)[index]
		: NULL;
}

static bool read_name(struct reader *reader, const struct place *place, const json_t *json,
	enum resource_kind kind, union value *value) {
	value->shared = reader_expect(reader, place, json, json_is_string(json), "a name")
		? shared_ref(library_find(reader, place, kind, json_string_value(json)))
		: NULL;
	return value->shared;
}

bool read_mesh(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	const char *name = json_string_value(json);
	struct resource *built_in = NULL;
	if (name && !json_object_get(reader->library->names[RESOURCE_MESH], name) &&
		!mesh_find_built_in(reader, name, &built_in)) {
		return false;
	}
	value->shared = shared_ref(built_in);
	return built_in || read_name(reader, place, json, RESOURCE_MESH, value);
}

bool read_texture(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return read_name(reader, place, json, RESOURCE_TEXTURE, value);
}

bool read_material(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return read_name(reader, place, json, RESOURCE_MATERIAL, value);
}
