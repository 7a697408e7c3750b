// Runs assimp on bytes in memory, and copies from its meshes.
#pragma once

#include <assimp/scene.h>

#include "base/array.h"
#include "rasterd-decode/bytes.h"

// Gives any other file that assimp opens, or no data.
typedef struct bytes importer_finder(const void *context, const char *name);

// `format` is as people write it, and also serves as the file's extension. `find` may be NULL.
const struct aiScene *importer_read(
	const char *format, struct bytes bytes, importer_finder *find, const void *context);

// Appends to `indices`, of uint32_t, the corners of each face that has from `least` to `most`. If `sizes` is
// not NULL, it gets the number that each has.
void importer_faces(const char *format, const struct aiMesh *mesh, unsigned least, unsigned most,
	struct array *indices, struct array *sizes);
