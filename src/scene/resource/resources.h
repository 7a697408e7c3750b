// The named meshes, textures and materials of a layer, or of a model file.
//
// Meshes and textures are immutable: an update makes a new one, which shares what it can with its base.
#pragma once

#include "scene/edit/change.h"

enum resource_kind { RESOURCE_MESH, RESOURCE_TEXTURE, RESOURCE_MATERIAL, RESOURCE_KIND_COUNT };

// What the name of a mesh or a texture stands for. That of a material stands for a struct material.
struct resource {
	struct shared shared;
	void *committed; // a slot for transactions
	uint64_t changed; // when, on its tree's resource_clock
	union {
		void *shown; // shared, and the frame's
		struct mesh *mesh;
		struct texture *texture;
	};
};

struct resource_type {
	const char *noun, *key;
	const struct property_table *table;
	// Returns a new mesh or texture: `base` with the properties that `json` names, or those alone if it is
	// NULL.
	void *(*read)(struct reader *reader, const struct place *place, json_t *json, void *base);
};

extern const struct resource_type resource_types[RESOURCE_KIND_COUNT];

struct edit;

// An empty resource, or a material with all its defaults. Returns NULL when out of memory.
void *resource_create(enum resource_kind kind);
// Fills in a new one, or updates a committed one, as the edit has no transaction or has one.
bool resource_read(const struct edit *edit, const struct place *place, json_t *json, enum resource_kind kind,
	void *resource);
// Lets go of one whose name has gone.
void resource_release(enum resource_kind kind, void *resource);

// Each takes a name, and gives a reference.
property_reader read_mesh, read_texture, read_material;
