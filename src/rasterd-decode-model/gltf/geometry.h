// The vertices and faces of glTF primitives, compressed by Draco or not.
#pragma once

#include "rasterd-decode-model/gltf/gltf.h"
#include "rasterd-decode-model/importer.h"

enum attribute {
	POSITION,
	NORMAL,
	TEXCOORD_0,
	TEXCOORD_1,
	COLOR_0,
	JOINTS_0,
	WEIGHTS_0,
	JOINTS_1,
	WEIGHTS_1,
	ATTRIBUTE_COUNT,
};

struct primitive {
	const json_t *json;
	const struct aiMesh *mesh;
};

// `primitives` is an array of their JSON, each with positions. Returns as many.
struct primitive *primitives_import(const struct gltf *gltf, const json_t *primitives);
// Has no values if the primitive lacks the attribute. Otherwise they are to be freed.
struct floats primitive_attribute(
	const struct gltf *gltf, const struct primitive *primitive, enum attribute attribute);
