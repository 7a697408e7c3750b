// One array of a mesh, read from JSON numbers or from bytes into the form that the rasterizer takes.
#pragma once

#include "base/shared.h"
#include "scene/reader.h"

enum mesh_attribute {
	MESH_POSITIONS,
	MESH_NORMALS,
	MESH_UVS,
	MESH_COLORS,
	MESH_INDICES,
	MESH_ATTRIBUTE_COUNT
};

struct mesh_array {
	struct shared shared;
	size_t count; // of vertices, or of indices
	union {
		float real;
		uint32_t index;
	} numbers[];
};

struct mesh_array *mesh_array_read(
	struct reader *reader, const struct place *place, json_t *json, enum mesh_attribute attribute);
