// assimp is given a document with nothing but geometry, so that it cannot stumble over the rest.
// Attributes other than positions and normals are renamed as colours, the one kind that it leaves as it is.
#include "rasterd-decode-model/gltf/geometry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DRACO "KHR_draco_mesh_compression"

static const struct {
	const char *name;
	size_t least, most; // numbers for each vertex
} attributes[] = {
	[POSITION] = { "POSITION", 3, 3 },
	[NORMAL] = { "NORMAL", 3, 3 },
	[TEXCOORD_0] = { "TEXCOORD_0", 2, 2 },
	[TEXCOORD_1] = { "TEXCOORD_1", 2, 2 },
	[COLOR_0] = { "COLOR_0", 3, 4 },
	[JOINTS_0] = { "JOINTS_0", 4, 4 },
	[WEIGHTS_0] = { "WEIGHTS_0", 4, 4 },
	[JOINTS_1] = { "JOINTS_1", 4, 4 },
	[WEIGHTS_1] = { "WEIGHTS_1", 4, 4 },
};

static json_t *attribute_of(const json_t *owner, enum attribute attribute) {
	return json_object_get(json_object_get(owner, "attributes"), attributes[attribute].name);
}

static bool is_compressed(const json_t *primitive, enum attribute attribute) {
	return attribute_of(gltf_extension(primitive, DRACO), attribute);
}

// The colour set that stands for an attribute, if it is compressed.
static unsigned color_set(const json_t *primitive, enum attribute attribute) {
	unsigned set = 0;
	for (enum attribute earlier = NORMAL + 1; earlier < attribute; earlier++) {
		set += attribute_of(primitive, earlier) && is_compressed(primitive, earlier);
	}
	return set;
}

static json_t *rename_attributes(const json_t *primitive, const json_t *owner) {
	json_t *renamed = json_object();
	for (enum attribute i = 0; i < ATTRIBUTE_COUNT; i++) {
		char color[16];
		snprintf(color, sizeof(color), "COLOR_%u", color_set(primitive, i));
		if (attribute_of(primitive, i) && (i <= NORMAL || is_compressed(primitive, i))) {
			json_object_set(renamed, i <= NORMAL ? attributes[i].name : color, attribute_of(owner, i));
		}
	}
	return renamed;
}

// assimp would leave out a face with a wrong index, and say nothing.
static void check_indices(const struct gltf *gltf, const json_t *primitive) {
	const json_t *index = json_object_get(primitive, "indices");
	const json_t *positions = gltf_entry(gltf, "accessors", attribute_of(primitive, POSITION));
	double vertex_count = gltf_number(positions, "count", 0);
	struct floats indices = index ? gltf_accessor(gltf, index, 1, 1) : (struct floats){ 0 };
	for (size_t i = 0; i < indices.count; i++) {
		if (indices.values[i] >= vertex_count && vertex_count < 0x1p24) {
			gltf_damaged("a face has vertex %.0f, but there are only %.0f", indices.values[i], vertex_count);
		}
	}
	free(indices.values);
}

static json_t *reduce_primitive(const json_t *primitive) {
	json_t *reduced = json_pack("{so sO* sO*}", "attributes", rename_attributes(primitive, primitive),
		"indices", json_object_get(primitive, "indices"), "mode", json_object_get(primitive, "mode"));
	const json_t *draco = gltf_extension(primitive, DRACO);
	if (draco) {
		fragment_set(reduced, "extensions",
			json_pack("{s{sO* so}}", DRACO, "bufferView", json_object_get(draco, "bufferView"), "attributes",
				rename_attributes(primitive, draco)));
	}
	return reduced;
}

static json_t *reduce_document(const struct gltf *gltf, const json_t *primitives) {
	json_t *buffers = json_array();
	for (size_t i = 0; i < gltf_count(gltf, "buffers"); i++) {
		fragment_append(buffers,
			json_pack("{so sI}", "uri", json_sprintf("%zu.bin", i), "byteLength",
				(json_int_t)gltf->buffers[i].size));
	}
	json_t *reduced = json_array();
	for (size_t i = 0; i < json_array_size(primitives); i++) {
		check_indices(gltf, json_array_get(primitives, i));
		fragment_append(reduced, reduce_primitive(json_array_get(primitives, i)));
	}
	return json_pack("{s{ss} s[s] si s[{s[i]}] s[{si}] s[{so}] so sO* sO*}", "asset", "version", "2.0",
		"extensionsUsed", DRACO, "scene", 0, "scenes", "nodes", 0, "nodes", "mesh", 0, "meshes", "primitives",
		reduced, "buffers", buffers, "bufferViews", json_object_get(gltf->root, "bufferViews"), "accessors",
		json_object_get(gltf->root, "accessors"));
}

static struct bytes find_buffer(const void *context, const char *name) {
	const struct gltf *gltf = context;
	size_t index = strtoul(name, NULL, 10);
	return index < gltf_count(gltf, "buffers") ? gltf->buffers[index] : (struct bytes){ 0 };
}

struct primitive *primitives_import(const struct gltf *gltf, const json_t *primitives) {
	const char *text = output_require(json_dumps(reduce_document(gltf, primitives), JSON_COMPACT));
	const struct aiScene *scene =
		importer_read("glTF", (struct bytes){ (const uint8_t *)text, strlen(text) }, find_buffer, gltf);
	size_t count = json_array_size(primitives);
	if (scene->mNumMeshes != count) {
		gltf_damaged("only %u of its %zu primitives can be read", scene->mNumMeshes, count);
	}
	struct primitive *imported = fragment_allocate(count, sizeof(*imported));
	for (size_t i = 0; i < count; i++) {
		imported[i] = (struct primitive){ json_array_get(primitives, i), scene->mMeshes[i] };
	}
	return imported;
}

// assimp has made fractions of integers, whether the accessor says so or not.
static float scale_of(const json_t *accessor) {
	json_int_t type = json_integer_value(json_object_get(accessor, "componentType"));
	if (json_is_true(json_object_get(accessor, "normalized")) || type == GLTF_FLOAT32) {
		return 1;
	}
	return type == GLTF_UINT8 ? UINT8_MAX : UINT16_MAX;
}

// NULL if assimp has not read the attribute, or has taken its integers for floats.
static const float *imported_values(
	const struct primitive *primitive, enum attribute attribute, const json_t *accessor) {
	const struct aiMesh *mesh = primitive->mesh;
	if (attribute > NORMAL) {
		return is_compressed(primitive->json, attribute)
			? (const float *)mesh->mColors[color_set(primitive->json, attribute)]
			: NULL;
	}
	bool is_float = json_integer_value(json_object_get(accessor, "componentType")) == GLTF_FLOAT32;
	return is_float ? (const float *)(attribute == POSITION ? mesh->mVertices : mesh->mNormals) : NULL;
}

struct floats primitive_attribute(
	const struct gltf *gltf, const struct primitive *primitive, enum attribute attribute) {
	const json_t *index = attribute_of(primitive->json, attribute);
	if (!index) {
		return (struct floats){ 0 };
	}
	const json_t *accessor = gltf_entry(gltf, "accessors", index);
	struct floats floats =
		gltf_accessor(gltf, index, attributes[attribute].least, attributes[attribute].most);
	if (floats.count != primitive->mesh->mNumVertices) {
		gltf_damaged("a primitive has %zu of %s, but %u of POSITION", floats.count,
			attributes[attribute].name, primitive->mesh->mNumVertices);
	}
	const float *imported = imported_values(primitive, attribute, accessor);
	if (!imported && is_compressed(primitive->json, attribute)) {
		output_failure("the glTF file has quantized %s inside Draco data, which is not supported",
			attributes[attribute].name);
	}
	size_t stride = attribute <= NORMAL ? 3 : 4;
	float scale = scale_of(accessor);
	for (size_t i = 0; imported && i < floats.count; i++) {
		for (size_t j = 0; j < floats.width; j++) {
			floats.values[i * floats.width + j] = imported[i * stride + j] * scale;
		}
	}
	return floats;
}
