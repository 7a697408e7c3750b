// Converts what assimp makes of the plain formats: OBJ, STL and PLY.
#pragma once

#include <jansson.h>

#include "rasterd-decode-model/importer.h"

struct plain_format {
	const char *name;
	float crease_angle; // for a mesh with no normals
	bool has_materials; // else they are assimp's inventions, apart from a texture
	bool has_facet_normals; // which say nothing new
};

void plain_convert(const struct plain_format *format, const struct aiScene *scene);

// Returns the properties of a material for faces, and names its images.
json_t *plain_material(const struct plain_format *format, const struct aiMaterial *material, bool has_uvs);
// Adds a mesh of faces with from `least` to `most` corners, and returns its name; or NULL if there are none.
json_t *plain_mesh(
	const struct plain_format *format, const struct aiMesh *mesh, unsigned least, unsigned most);
// Of its lines and points. Their colours, if scanned, have the light in them already.
static inline bool plain_is_unlit(const struct aiMesh *mesh) {
	return !mesh->mNormals || mesh->mColors[0];
}
