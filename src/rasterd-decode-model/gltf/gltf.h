// glTF 2. assimp reads the geometry. It drops or changes much of the rest, such as samplers, interpolation
// and most extensions, so that comes from the JSON.
#pragma once

#include <jansson.h>

#include "rasterd-decode-model/fragment.h"
#include "rasterd-decode-model/input.h"

struct gltf {
	const struct input *input;
	json_t *root;
	struct bytes binary_chunk;
	struct bytes *buffers;
	json_t **images; // the `src` of each, once it is used
	json_t **surfaces; // of each mesh that is used, for fragment_show()
	json_int_t *parts; // of each node, or NO_PARENT if it is not in the scene
};

enum gltf_type { GLTF_INT8 = 5120, GLTF_UINT8, GLTF_INT16, GLTF_UINT16, GLTF_UINT32 = 5125, GLTF_FLOAT32 };

struct floats {
	float *values;
	size_t count, width; // of elements, and of each
};

__attribute__((noreturn, format(printf, 1, 2))) void gltf_damaged(const char *format, ...);

// The entry of a top-level array that `index` stands for. Fails if there is none.
json_t *gltf_entry(const struct gltf *gltf, const char *array, const json_t *index);
size_t gltf_count(const struct gltf *gltf, const char *array);
json_t *gltf_extension(const json_t *object, const char *name);
double gltf_number(const json_t *object, const char *key, double fallback);
// A count, an offset or a length; missing is 0.
size_t gltf_size(const json_t *object, const char *key);
// Leaves `numbers` alone, and returns false, if the member is missing.
bool gltf_numbers(const json_t *object, const char *key, float *numbers, size_t count);
// Missing is "".
const char *gltf_string(const json_t *object, const char *key);

// Returns the name of a file, or else NULL and the bytes of a data URI.
const char *gltf_resolve_uri(const char *uri, struct bytes *bytes);
void gltf_load_buffers(struct gltf *gltf);
void gltf_expand_views(struct gltf *gltf);
struct bytes gltf_bytes(const struct gltf *gltf, const json_t *view);
// Fails unless each element has from `least` to `most` numbers.
struct floats gltf_accessor(const struct gltf *gltf, const json_t *index, size_t least, size_t most);
// Moves the floats into the fragment. Any that is not finite becomes 0.
json_t *gltf_range(struct floats floats);

// `index` is NULL for the default material. Returns its properties.
json_t *gltf_material(struct gltf *gltf, const json_t *index);
void gltf_convert_nodes(struct gltf *gltf);
// Fills in the surfaces of the meshes whose entries are empty arrays.
void gltf_convert_meshes(struct gltf *gltf);
void gltf_convert_clips(const struct gltf *gltf);
