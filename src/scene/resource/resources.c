#include "scene/resource/resources.h"

#include <stdlib.h>

#include "scene/edit/naming.h"
#include "scene/edit/update.h"
#include "scene/resource/material.h"
#include "scene/resource/mesh.h"
#include "scene/resource/texture.h"
#include "scene/world/node.h"

const struct resource_type resource_types[] = {
	[RESOURCE_MESH] = { "mesh", "meshes", &mesh_table, mesh_read },
	[RESOURCE_TEXTURE] = { "texture", "textures", &texture_table, texture_read },
	[RESOURCE_MATERIAL] = { "material", "materials", &material_table, NULL },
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
	change->resource->changed = ++tree->resource_clock;
	if (change->kind == CHANGE_MESH) {
		tree->is_restructured = true;
		tree->is_framed = false;
	}
}

static bool read_name(struct reader *reader, const struct place *place, const json_t *json,
	enum resource_kind kind, union value *value) {
	const struct entry *entry = name_refer(reader, place, ENTRY_MESH + kind, json, false);
	value->shared = entry ? shared_ref(entry->object) : NULL;
	return value->shared;
}

bool read_mesh(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	const char *name = json_string_value(json);
	struct resource *built_in = NULL;
	if (name && !name_find(reader, ENTRY_MESH, name) && !mesh_find_built_in(reader, name, &built_in)) {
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
