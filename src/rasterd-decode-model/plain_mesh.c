// assimp gives each corner of an OBJ or STL face a vertex of its own. Its step that joins them is slow.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/fragment.h"
#include "rasterd-decode-model/plain.h"

enum { MAX_WIDTH = 3 + 3 + 2 + 4 };

// Interleaved vertices, each once.
struct vertices {
	const struct aiMesh *mesh;
	bool has_normals;
	size_t width, count;
	float *floats;
	uint32_t *slots; // a hash table of indices, from 1
	size_t slot_mask;
};

static bool is_finite(struct aiVector3D vector) {
	return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

// Some exporters write zeros, or give only some faces normals.
static bool has_sound_normals(const struct aiMesh *mesh, const struct array *indices) {
	size_t unsound = 0;
	for (size_t i = 0; mesh->mNormals && i < indices->count; i++) {
		struct aiVector3D normal = mesh->mNormals[((const uint32_t *)indices->items)[i]];
		if (!is_finite(normal)) {
			return false;
		}
		unsound += normal.x == 0 && normal.y == 0 && normal.z == 0;
	}
	return mesh->mNormals && unsound <= indices->count / 100;
}

static void gather(const struct vertices *vertices, uint32_t index, float *floats) {
	const struct aiMesh *mesh = vertices->mesh;
	floats = mempcpy(floats, &mesh->mVertices[index], sizeof(struct aiVector3D));
	if (vertices->has_normals) {
		floats = mempcpy(floats, &mesh->mNormals[index], sizeof(struct aiVector3D));
	}
	if (mesh->mTextureCoords[0]) {
		struct aiVector3D uv = mesh->mTextureCoords[0][index];
		*floats++ = isfinite(uv.x) ? uv.x : 0;
		*floats++ = isfinite(uv.y) ? 1 - uv.y : 0;
	}
	if (mesh->mColors[0]) {
		memcpy(floats, &mesh->mColors[0][index], sizeof(struct aiColor4D));
	}
}

static uint32_t weld(struct vertices *vertices, uint32_t index) {
	size_t size = vertices->width * sizeof(float);
	float *vertex = vertices->floats + vertices->count * vertices->width;
	gather(vertices, index, vertex);
	uint32_t words[MAX_WIDTH];
	memcpy(words, vertex, size);
	uint64_t hash = 0;
	for (size_t i = 0; i < vertices->width; i++) {
		hash = (hash ^ hash >> 32 ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
	}
	for (size_t probe = hash >> 32;; probe++) {
		uint32_t *slot = &vertices->slots[probe & vertices->slot_mask];
		*slot = *slot ? *slot : ++vertices->count;
		if (memcmp(vertices->floats + (*slot - 1) * vertices->width, words, size) == 0) {
			return *slot - 1;
		}
	}
}

static void weld_all(struct vertices *vertices, struct array *indices) {
	const struct aiMesh *mesh = vertices->mesh;
	size_t most = MIN(indices->count, mesh->mNumVertices);
	vertices->width = 3 + 3 * vertices->has_normals + 2 * !!mesh->mTextureCoords[0] + 4 * !!mesh->mColors[0];
	vertices->floats = fragment_allocate(most + 1, vertices->width * sizeof(float));
	while (vertices->slot_mask < most + most / 4) {
		vertices->slot_mask = vertices->slot_mask * 2 + 1;
	}
	vertices->slots = fragment_allocate(vertices->slot_mask + 1, sizeof(*vertices->slots));
	uint32_t *corners = indices->items;
	for (size_t i = 0; i < indices->count; i++) {
		corners[i] = weld(vertices, corners[i]);
	}
	free(vertices->slots);
}

// Colours may run to 255, and an alpha that is 0 throughout is one that nobody filled in.
static void settle_colors(const struct vertices *vertices, bool are_linear) {
	float *first = vertices->floats + vertices->width - 4;
	const float *end = vertices->floats + vertices->count * vertices->width;
	float brightest = 0;
	float most_opaque = 0;
	for (const float *color = first; color < end; color += vertices->width) {
		brightest = fmaxf(fmaxf(brightest, color[0]), fmaxf(color[1], color[2]));
		most_opaque = fmaxf(most_opaque, color[3]);
	}
	for (float *color = first; color < end; color += vertices->width) {
		for (int i = 0; i < 3; i++) {
			color[i] = fminf(fmaxf(color[i] / (brightest > 2 ? 255 : 1), 0), 1);
			color[i] = are_linear ? srgb_decode(color[i]) : color[i];
		}
		color[3] = most_opaque > 0 ? fminf(fmaxf(color[3], 0), 1) : 1;
	}
}

static void add_vertices(json_t *json, const struct vertices *vertices) {
	const struct {
		const char *key;
		json_int_t width;
	} arrays[] = {
		{ "positions", 3 },
		{ "normals", vertices->has_normals ? 3 : 0 },
		{ "uvs", vertices->mesh->mTextureCoords[0] ? 2 : 0 },
		{ "colors", vertices->mesh->mColors[0] ? 4 : 0 },
	};
	json_t *all = fragment_range(vertices->floats, vertices->count * vertices->width);
	json_int_t offset = json_integer_value(json_object_get(all, "offset"));
	json_int_t end = offset + json_integer_value(json_object_get(all, "length"));
	for (size_t i = 0; i < LENGTH(arrays); offset += arrays[i++].width * (json_int_t)sizeof(float)) {
		if (arrays[i].width > 0) {
			fragment_set(json, arrays[i].key,
				json_pack("{sO sI sI sI}", "src", json_object_get(all, "src"), "offset", offset, "length",
					end - offset, "stride", (json_int_t)vertices->width * 4));
		}
	}
}

// A scanner marks the points that it missed with NaN.
static void list_cloud(const struct aiMesh *mesh, struct array *indices) {
	for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
		if (is_finite(mesh->mVertices[i])) {
			*(uint32_t *)output_require(array_push(indices, sizeof(i))) = i;
		}
	}
}

json_t *plain_mesh(
	const struct plain_format *format, const struct aiMesh *mesh, unsigned least, unsigned most) {
	struct array indices = { 0 };
	struct array sizes = { 0 };
	importer_faces(format->name, mesh, least, most, &indices, &sizes);
	if (most == 1 && (mesh->mNumFaces == 0 || !mesh->mFaces)) {
		list_cloud(mesh, &indices);
	}
	if (indices.count == 0) {
		return NULL;
	}
	struct vertices vertices = { mesh,
		.has_normals = !format->has_facet_normals && has_sound_normals(mesh, &indices) };
	weld_all(&vertices, &indices);
	if (mesh->mColors[0]) {
		settle_colors(&vertices, least > 2);
	}
	json_t *json = json_pack("{so}", "indices", fragment_range(indices.items, indices.count));
	add_vertices(json, &vertices);
	if (least <= 2) {
		fragment_set(json, "primitive", json_string(least == 1 ? "points" : "lines"));
	} else if (indices.count > sizes.count * 3) {
		fragment_set(json, "faces", fragment_range(sizes.items, sizes.count));
	}
	if (least > 2 && !vertices.has_normals) {
		fragment_set(json, "normals", json_string("smooth"));
		fragment_set(json, "crease_angle", json_real(format->crease_angle));
	}
	free(vertices.floats);
	array_finish(&indices);
	array_finish(&sizes);
	return fragment_add(fragment.meshes, json);
}
