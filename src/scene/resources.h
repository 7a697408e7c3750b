// Meshes and textures are immutable: an update makes a new one, which shares what it can with its base.
#pragma once

#include "base/shared.h"
#include "scene/change.h"

struct resource_type {
	// Returns a new shared resource: `base` with the properties that `json` names, or those alone if it is
	// NULL.
	void *(*read)(struct reader *reader, const struct place *place, json_t *json, void *base);
	// Fills in the kind and the value of the change that puts the resource into a tree.
	void (*describe)(const void *resource, struct change *change);
};

extern const struct resource_type mesh_type, texture_type;

// A material is small, so it is changed in place, like a node.
extern const struct property_table material_table;
